# yaml-language-server: $schema=../schemas/blueprint.json
# Researchers gather facts side by side, and a synthesiser who has no tools writes the answer from theirs alone.
# The sources are your MCP servers, or a folder that `tercet run --workspace` uploads.

planner:
  instructions: |
    Split the question into two to five parts that can be looked into independently, and give each to the researcher.
    End with one step for the synthesiser that depends on all of them. Write the whole question into its description.
    Research changes nothing, so give every step writes []. Name a tool there only if a source cannot be read without it.
    If you cannot split the question before you know what sources there are, have the researcher list them in a step with then_plan.

executor:
  tools: []

specialists:
  researcher:
    description: Looks into one question with the tools, and lists what the sources say.
    # By name alone, so see with `tercet tools` that this matches what you mean.
    tools: ["*__{read,list,search,fetch,get,find}*"]
    instructions: |
      Read a source before you cite it: a search result's snippet is not the source.
      List each finding with its source and the words or figures that support it.
      Say where sources disagree, and what you looked for and did not find. Add nothing from memory.
  synthesiser:
    description: Writes the answer from the researchers' findings. Has no tools.
    model: claude-opus-5-6
    instructions: |
      Answer the question first, and then give the evidence. Use only your dependencies, and name the source of each claim.
      Keep disagreements and gaps in view: do not smooth them over.

critic:
  instructions: |
    When you judge a step, reject a claim that names no source, or whose source does not say it.
    In a step with no calls, the sources are its dependencies.
    In the final review the sources have been checked already: see that the answer covers the question, and hides no gap or disagreement.
    In a write check, stop any call that does more than read a source.
