extends: paper-barcode
description: Walking against running by the barcode paper's best reading, on the folders kth and weizmann together, each person left out in turn.
vectoriser: {spanning: at-start}
data:
  pattern: "**/{subject}_{label:walk|run}*"
  passes: kth/00sequences.txt
protocol: people-apart
