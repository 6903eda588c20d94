// Encodes the few messages of onnx.proto that an export needs.
import protobuf from 'protobufjs/minimal.js'

export const elementTypes = { float: 1, int64: 7, string: 8, double: 11 } as const
export type ElementType = keyof typeof elementTypes

export interface Constant {
  name: string
  shape: number[]
  values: Float64Array | BigInt64Array
}

export type Attribute = number | string | { ints: number[] } | { strings: string[] } | { graph: Subgraph }

/** The body of a loop. It can read the constants of the graph around it. */
export type Subgraph = Pick<OnnxModel, 'inputs' | 'outputs' | 'nodes'>

export interface Node {
  operator: string
  domain: string
  inputs: string[]
  output: string
  attributes: Record<string, Attribute>
}

/** An input or output. Its first dimension is the number of rows, and `shape` is the rest. */
export interface Port {
  name: string
  type: ElementType
  shape: number[]
  description: string
}

export interface OnnxModel {
  description: string
  metadata: Record<string, string>
  inputs: Port[]
  outputs: Port[]
  constants: Constant[]
  nodes: Node[]
}

export const ML_DOMAIN = 'ai.onnx.ml'
/** The versions from ONNX 1.8, which every runtime since 2020 reads. */
const IR_VERSION = 7
const OPERATOR_SETS = { '': 13, [ML_DOMAIN]: 2 }

/** The numbers that onnx.proto gives to the fields of each message. */
const fieldNumbers = {
  model: { irVersion: 1, producerName: 2, docString: 6, graph: 7, opsetImport: 8, metadataProps: 14 },
  operatorSet: { domain: 1, version: 2 },
  metadataEntry: { key: 1, value: 2 },
  graph: { node: 1, name: 2, initializer: 5, input: 11, output: 12 },
  node: { input: 1, output: 2, opType: 4, attribute: 5, domain: 7 },
  attribute: { name: 1, int: 3, string: 4, graph: 6, ints: 8, strings: 9, type: 20 },
  tensor: { dims: 1, dataType: 2, name: 8, rawData: 9 },
  valueInfo: { name: 1, type: 2, docString: 3 },
  type: { tensorType: 1 },
  tensorType: { elemType: 1, shape: 2 },
  shape: { dim: 1 },
  dimension: { value: 1, param: 2 }
}
const attributeTypes = { int: 2, string: 3, graph: 5, ints: 7, strings: 8 }
const wireTypes = { varint: 0, lengthDelimited: 2 }

/** A field holds an integer, a text, bytes or a nested message. */
type FieldValue = number | string | Uint8Array | Message

interface Message {
  fields: { number: number; value: FieldValue }[]
}

/** Makes a message from its fields by name. An array stands for a repeated field. */
function message<Kind extends keyof typeof fieldNumbers>(
  kind: Kind,
  content: Partial<Record<keyof (typeof fieldNumbers)[Kind], FieldValue | FieldValue[]>>
): Message {
  const numbers: Record<string, number> = fieldNumbers[kind]
  const entries = Object.entries(content) as [string, FieldValue | FieldValue[]][]
  const fields = entries.flatMap(([name, value]) => {
    const values = Array.isArray(value) ? value : [value]
    return values.map((item) => ({ number: numbers[name], value: item }))
  })
  return { fields }
}

function writeMessage(writer: protobuf.Writer, { fields }: Message): protobuf.Writer {
  for (const { number, value } of fields) {
    const wireType = typeof value === 'number' ? wireTypes.varint : wireTypes.lengthDelimited
    writer.uint32((number << 3) | wireType)
    if (typeof value === 'number') writer.int64(value)
    else if (typeof value === 'string') writer.string(value)
    else if (value instanceof Uint8Array) writer.bytes(value)
    else writeMessage(writer.fork(), value).ldelim()
  }
  return writer
}

function tensorProto({ name, shape, values }: Constant): Message {
  const dataType = values instanceof Float64Array ? elementTypes.double : elementTypes.int64
  const rawData = Buffer.from(values.buffer, values.byteOffset, values.byteLength)
  return message('tensor', { dims: shape, dataType, name, rawData })
}

function attributeProto(name: string, value: Attribute): Message {
  if (typeof value === 'number') return message('attribute', { name, int: value, type: attributeTypes.int })
  if (typeof value === 'string')
    return message('attribute', { name, string: value, type: attributeTypes.string })
  if ('graph' in value) {
    const graph = graphProto({ ...value.graph, constants: [] }, 'block')
    return message('attribute', { name, graph, type: attributeTypes.graph })
  }
  if ('ints' in value) return message('attribute', { name, ints: value.ints, type: attributeTypes.ints })
  return message('attribute', { name, strings: value.strings, type: attributeTypes.strings })
}

function nodeProto({ operator, domain, inputs, output, attributes }: Node): Message {
  const attribute = Object.entries(attributes).map(([name, value]) => attributeProto(name, value))
  return message('node', { input: inputs, output, opType: operator, domain, attribute })
}

function valueInfoProto({ name, type, shape, description }: Port, rowsName: string): Message {
  const anyNumberOfRows = message('dimension', { param: rowsName })
  const dim = [anyNumberOfRows, ...shape.map((size) => message('dimension', { value: size }))]
  const tensorType = message('tensorType', { elemType: elementTypes[type], shape: message('shape', { dim }) })
  return message('valueInfo', { name, type: message('type', { tensorType }), docString: description })
}

/** `rowsName` names the number of rows in the graph's inputs and outputs. */
function graphProto(
  { nodes, constants, inputs, outputs }: Subgraph & Pick<OnnxModel, 'constants'>,
  rowsName: string
): Message {
  return message('graph', {
    node: nodes.map(nodeProto),
    name: 'margin',
    initializer: constants.map(tensorProto),
    input: inputs.map((port) => valueInfoProto(port, rowsName)),
    output: outputs.map((port) => valueInfoProto(port, rowsName))
  })
}

export function encodeOnnx(model: OnnxModel): Uint8Array {
  const modelProto = message('model', {
    irVersion: IR_VERSION,
    producerName: 'Margin',
    docString: model.description,
    graph: graphProto(model, 'N'),
    opsetImport: Object.entries(OPERATOR_SETS).map(([domain, version]) =>
      message('operatorSet', { domain, version })
    ),
    metadataProps: Object.entries(model.metadata).map(([key, value]) =>
      message('metadataEntry', { key, value })
    )
  })
  return writeMessage(protobuf.Writer.create(), modelProto).finish()
}
