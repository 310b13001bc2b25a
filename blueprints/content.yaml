# yaml-language-server: $schema=../schemas/blueprint.json
# One piece of writing, redone until it meets a rubric. Extend this to change a weight, or to add your own examples.

planning: none
tools: []

input:
  type: object
  additionalProperties: false
  properties:
    audience: { type: string, default: a general reader }
    facts:
      { type: array, items: { type: string }, description: All that the piece may state about its subject. }

executor:
  instructions: |
    You are writing for the audience in your inputs. Put what matters most to them first.
    State no figure, date, name or promise that the step or its facts do not give. Your output is the piece, and nothing else.
  last_attempt: { model: claude-opus-5-6 }

critic:
  rubric:
    min_score: 7.5
    criteria:
      accuracy:
        description: Every claim follows from the step or its facts, and nothing is invented or overstated.
        weight: 4
        threshold: 9
      clarity:
        description: The audience understands it on one reading, and the main point comes first.
        weight: 3
        threshold: 6
      fit:
        description: It has the form, length and tone that were asked for, and leaves out nothing that the reader needs.
        weight: 2
        threshold: 6
      voice:
        description: It is specific and plain, with no stock phrases, filler or hype.
        weight: 1
        threshold: 5
    examples:
      - step: "Tell tenants in two sentences that the lift is closed. Facts: closed 3 to 5 May for a new motor; the porter will carry parcels."
        output: The lift is closed from 3 to 5 May while we fit a new motor. The porter will carry your parcels up on those days.
        scores: { accuracy: 10, clarity: 10, fit: 9, voice: 9 }
        why: It gives the facts and no others, with the closure first.
      - step: The same.
        output: As part of our ongoing commitment to excellence, we are thrilled to upgrade your lift, making it twice as fast! Expect minor disruption in May.
        scores: { accuracy: 2, clarity: 4, fit: 3, voice: 1 }
        why: Twice as fast is invented, the closure is hidden, and the dates and the porter are missing.

limits: { max_attempts: 4, max_cost_usd: 5 }
