// A builder for ONNX graphs.
import {
  type Attribute,
  type Constant,
  type ElementType,
  elementTypes,
  ML_DOMAIN,
  type Node,
  type Port
} from './protobuf'

/** The name of a tensor in the graph. */
export type Value = string

/** Collects nodes in the order in which they run. A plain number among a node's inputs is a double. */
export class Graph {
  readonly inputs: Port[] = []
  readonly outputs: Port[] = []
  readonly nodes: Node[] = []

  /** All names in a graph share one namespace, so `unusedName` must avoid the names of the input columns. */
  constructor(
    private readonly unusedName: (wanted: string) => string,
    readonly constants: Constant[] = [],
    private readonly prefix = ''
  ) {}

  output(port: Port, value: Value): void {
    const name = this.unusedName(port.name)
    this.nodes.push({ operator: 'Identity', domain: '', inputs: [value], output: name, attributes: {} })
    this.outputs.push({ ...port, name })
  }

  doubles(values: ArrayLike<number>, shape = [values.length]): Value {
    return this.constant(values instanceof Float64Array ? values : Float64Array.from(values), shape)
  }

  /** Makes a constant out of one field of each item. */
  field<Key extends string>(items: Record<Key, number>[], key: Key, shape = [items.length]): Value {
    const values = items.map((item) => item[key])
    return this.doubles(values, shape)
  }

  integers(values: number[], shape = [values.length]): Value {
    return this.constant(BigInt64Array.from(values, BigInt), shape)
  }

  /** Adds a node, and returns its output. */
  apply(operator: string, operands: (Value | number)[], attributes: Record<string, Attribute> = {}): Value {
    const inputs = operands.map((operand) =>
      typeof operand === 'number' ? this.doubles([operand], []) : operand
    )
    const output = this.unusedName(`${this.prefix}${operator}_${this.nodes.length}`)
    const domain = operator === 'LabelEncoder' ? ML_DOMAIN : ''
    this.nodes.push({ operator, domain, inputs, output, attributes })
    return output
  }

  cast(value: Value, type: ElementType): Value {
    return this.apply('Cast', [value], { to: elementTypes[type] })
  }

  /** Puts matrices side by side. */
  join(values: Value[]): Value {
    return values.length === 1 ? values[0] : this.apply('Concat', values, { axis: 1 })
  }

  /** Takes the columns of a matrix at these indexes, arranged in `shape`. */
  columns(matrix: Value, indexes: number[], shape = [indexes.length]): Value {
    return this.apply('Gather', [matrix, this.integers(indexes, shape)], { axis: 1 })
  }

  /** Takes the first column of a matrix, as a plain vector. */
  firstColumn(matrix: Value): Value {
    return this.columns(matrix, [0], [])
  }

  sum(value: Value, axis: number, keepAxis: boolean): Value {
    return this.apply('ReduceSum', [value, this.integers([axis])], { keepdims: keepAxis ? 1 : 0 })
  }

  /**
   * Applies `compute` to a matrix in blocks of at most `maxRows` rows, one after another, so that its intermediate
   * results never have more rows than that. `widths` are the numbers of columns that go in and come out.
   */
  inBlocks(
    matrix: Value,
    [inputWidth, outputWidth]: [number, number],
    maxRows: number,
    compute: (body: Graph, block: Value) => Value
  ): Value {
    const body = new Graph(this.unusedName, this.constants, 'block_')
    const block = this.unusedName('block')
    body.inputs.push({ name: block, type: 'double', shape: [inputWidth], description: '' })
    body.output(
      { name: 'block_result', type: 'double', shape: [outputWidth], description: '' },
      compute(body, block)
    )

    const vector = (...values: number[]): Value => this.integers(values)
    const concatenate = (...parts: Value[]): Value => this.apply('Concat', parts, { axis: 0 })
    const rowCount = this.apply('Gather', [this.apply('Shape', [matrix]), vector(0)])
    // The blocks are of equal size, and the last is filled up with rows of zeros.
    const roundedUp = (dividend: Value, divisor: Value): Value =>
      this.apply('Add', [this.apply('Div', [this.apply('Sub', [dividend, vector(1)]), divisor]), vector(1)])
    const atLeastOneRow = this.apply('Max', [rowCount, vector(1)])
    const blockCount = roundedUp(atLeastOneRow, vector(maxRows))
    const blockRows = roundedUp(atLeastOneRow, blockCount)
    const lackingRows = this.apply('Sub', [this.apply('Mul', [blockCount, blockRows]), rowCount])
    const padded = this.apply('Pad', [matrix, concatenate(vector(0, 0), lackingRows, vector(0))])
    const blocks = this.apply('Reshape', [padded, concatenate(blockCount, blockRows, vector(inputWidth))])
    const results = this.apply('Scan', [blocks], { body: { graph: body }, num_scan_inputs: 1 })
    const joined = this.apply('Reshape', [results, vector(-1, outputWidth)])
    return this.apply('Slice', [joined, vector(0), rowCount, vector(0)])
  }

  private constant(values: Constant['values'], shape: number[]): Value {
    const name = this.unusedName(`constant_${this.constants.length}`)
    this.constants.push({ name, shape, values })
    return name
  }
}
