# A pattern matches the path of an input under the data folder, without its file extension.
# {name} takes part of one folder or file name, {name:a|b} one of those words, * any part and ** any depth.
casia-a:
  pattern: "{subject}/{view}_{walk}"
casia-b:
  pattern: "{subject}/{condition:nm|bg|cl}-{take}/{view}"
casia-c:
  pattern: "{subject}/{condition:fn|fq|fs|fb}{take}"
opengait:
  pattern: "{subject}/{walk}/{view}/**"
# The next five are as OpenGait prepares them.
ou-mvlp:
  pattern: "{subject}/{take}/{view}/**"
gait3d:
  pattern: "{subject}/{camera}/{sequence}/**"
grew:
  pattern: "{subject}/{take}/{sequence}/**"
ccpg:
  pattern: "{subject}/{outfit}/{view}_{take}/**"
sustech1k:
  pattern: "{subject}/{condition}/{view}/**"
kth:
  pattern: "**/person{subject}_{label}_{scene}_uncomp"
  passes: 00sequences.txt
weizmann:
  pattern: "{label}/{subject}_*"
people:
  pattern: "{subject}/**"
classes:
  pattern: "{label}/**"
manifest:
  manifest: manifest.csv
