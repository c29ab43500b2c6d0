extends: paper-barcode
description: Walking against running by the barcode paper's signature, on the folders kth and weizmann together, each person left out in turn.
# A runner's step is shorter than a walker's, and they are soon out of the picture.
cycle: {min_duration_s: 0.35}
data:
  pattern: "**/{subject}_{label:walk|run}*"
  passes: kth/00sequences.txt
protocol: people-apart
