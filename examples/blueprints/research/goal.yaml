goal: Why did the number of late deliveries rise in March?
blueprint: research
