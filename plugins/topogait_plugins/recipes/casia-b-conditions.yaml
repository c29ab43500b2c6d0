description: CASIA-B in each view, nm-01 to 04 against normal walks, bags and coats.
data:
  layout: casia-b
  exclude: {subject: "005"}
protocol:
  use: fixed
  gallery: {condition: nm, take: ["01", "02", "03", "04"]}
  probes:
    normal: {condition: nm, take: ["05", "06"]}
    bag: {condition: bg}
    coat: {condition: cl}
