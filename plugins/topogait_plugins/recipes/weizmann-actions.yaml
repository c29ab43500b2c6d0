description: Weizmann's ten actions, each person left out in turn.
data: weizmann
protocol: people-apart
