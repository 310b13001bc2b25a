goal: Load the sales
blueprint: pipeline
input: { source: sales, table: sales }
