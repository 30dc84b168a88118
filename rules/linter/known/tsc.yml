program: tsc
ecosystem: node
files: ["*.ts", "*.tsx", "*.[cm]ts", "*.js", "*.jsx", "*.[cm]js"]
settings: [tsconfig.json]
needsHome: true

args: [--noEmit, --pretty, "false", --incremental, --tsBuildInfoFile, "{cache}/tsbuildinfo"]
unit: project
variants:
  # A project sees those that it refers to through their output, so they must be built.
  - when: [{file: tsconfig.json, says: '"references"\s*:\s*\[\s*[^\s\]]'}]
    args: [--build, --pretty, "false"]
    unit: project
    writes: true
guards:
  - {with: [--build, --noEmit], writes: true}
  - {with: [-b, --noEmit], writes: true}
  - with: [--noEmit]
    without: [--tsBuildInfoFile, --incremental, -i]
    add: [--incremental, --tsBuildInfoFile, "{cache}/tsbuildinfo"]

findingCodes: [1, 2]
columns: utf16
broken: '(?m)^(?:\S*\.json\(\d+,\d+\): )?error TS'
blocked: 'error TS1(?:00[2-5]|109|12[6-9]|160|161|185|434):' # the usual errors of syntax
empty: 'error TS1800[23]:'

reads: ["*.json", "*.tsbuildinfo"]
canary: 'export const kelpieCanary: number = "";'
