// The few messages of onnx.proto that an export needs, by their field numbers.
import protobuf from 'protobufjs/minimal.js'

export const elementTypes = { float: 1, int64: 7, string: 8, double: 11 } as const
export type ElementType = keyof typeof elementTypes

export interface Constant {
  name: string
  shape: number[]
  values: Float64Array | BigInt64Array
}

export type Attribute = number | string | { ints: number[] } | { strings: string[] }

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
/** Those of ONNX 1.8, which every runtime since 2020 reads. */
const IR_VERSION = 7
const OPERATOR_SETS = { '': 13, [ML_DOMAIN]: 2 }

/** A field's number, and an integer, text, bytes or a nested message. */
type Field = [number, number | string | Uint8Array | Field[]]

function write(writer: protobuf.Writer, fields: Field[]): protobuf.Writer {
  for (const [number, value] of fields) {
    writer.uint32((number << 3) | (typeof value === 'number' ? 0 : 2))
    if (typeof value === 'number') writer.int64(value)
    else if (typeof value === 'string') writer.string(value)
    else if (value instanceof Uint8Array) writer.bytes(value)
    else write(writer.fork(), value).ldelim()
  }
  return writer
}

function repeated(number: number, values: Field[1][]): Field[] {
  return values.map((value) => [number, value])
}

/** Fields that occur once, by number. */
function once(fields: Record<number, Field[1]>): Field[] {
  return Object.entries(fields).map(([number, value]) => [Number(number), value])
}

function tensorProto({ name, shape, values }: Constant): Field[] {
  const type = elementTypes[values instanceof Float64Array ? 'double' : 'int64']
  const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength)
  return [...repeated(1, shape), ...once({ 2: type, 8: name, 9: bytes })]
}

/** Field 20 tells the kind of the value. */
function attributeProto([name, value]: [string, Attribute]): Field[] {
  if (typeof value === 'number') return once({ 1: name, 3: value, 20: 2 })
  if (typeof value === 'string') return once({ 1: name, 4: value, 20: 3 })
  return 'ints' in value
    ? [[1, name], ...repeated(8, value.ints), [20, 7]]
    : [[1, name], ...repeated(9, value.strings), [20, 8]]
}

function nodeProto({ operator, domain, inputs, output, attributes }: Node): Field[] {
  return [
    ...repeated(1, inputs),
    ...once({ 2: output, 4: operator, 7: domain }),
    ...repeated(5, Object.entries(attributes).map(attributeProto))
  ]
}

function valueInfoProto({ name, type, shape, description }: Port): Field[] {
  const dimensions = repeated(1, [once({ 2: 'N' }), ...shape.map((size) => once({ 1: size }))])
  return once({ 1: name, 2: once({ 1: once({ 1: elementTypes[type], 2: dimensions }) }), 3: description })
}

export function encodeOnnx(model: OnnxModel): Uint8Array {
  const graph: Field[] = [
    ...repeated(1, model.nodes.map(nodeProto)),
    [2, 'margin'],
    ...repeated(5, model.constants.map(tensorProto)),
    ...repeated(11, model.inputs.map(valueInfoProto)),
    ...repeated(12, model.outputs.map(valueInfoProto))
  ]
  const pairs = (entries: Record<string, string | number>): Field[][] =>
    Object.entries(entries).map(([key, value]) => once({ 1: key, 2: value }))
  const fields = [
    ...once({ 1: IR_VERSION, 2: 'Margin', 6: model.description, 7: graph }),
    ...repeated(8, pairs(OPERATOR_SETS)),
    ...repeated(14, pairs(model.metadata))
  ]
  return write(protobuf.Writer.create(), fields).finish()
}
