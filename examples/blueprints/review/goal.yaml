goal: Review cart.js before it goes live.
blueprint: review
