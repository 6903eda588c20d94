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
  readonly constants: Constant[] = []
  readonly nodes: Node[] = []

  /** `free` gives out names that no column has: all of a graph's names share one space. */
  constructor(private readonly free: (wanted: string) => string) {}

  output(port: Port, value: Value): void {
    const name = this.free(port.name)
    this.nodes.push({ operator: 'Identity', domain: '', inputs: [value], output: name, attributes: {} })
    this.outputs.push({ ...port, name })
  }

  doubles(values: ArrayLike<number>, shape = [values.length]): Value {
    return this.constant(values instanceof Float64Array ? values : Float64Array.from(values), shape)
  }

  /** One field of each item. */
  field<Key extends string>(items: Record<Key, number>[], key: Key, shape = [items.length]): Value {
    return this.doubles(
      items.map((item) => item[key]),
      shape
    )
  }

  integers(values: number[], shape = [values.length]): Value {
    return this.constant(BigInt64Array.from(values, BigInt), shape)
  }

  apply(operator: string, operands: (Value | number)[], attributes: Record<string, Attribute> = {}): Value {
    const inputs = operands.map((operand) =>
      typeof operand === 'number' ? this.doubles([operand], []) : operand
    )
    const output = this.free(`${operator}_${this.nodes.length}`)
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

  /** The columns of a matrix at these indexes, arranged in `shape`. */
  columns(matrix: Value, indexes: number[], shape = [indexes.length]): Value {
    return this.apply('Gather', [matrix, this.integers(indexes, shape)], { axis: 1 })
  }

  sum(value: Value, axis: number, keepAxis: boolean): Value {
    return this.apply('ReduceSum', [value, this.integers([axis])], { keepdims: Number(keepAxis) })
  }

  private constant(values: Constant['values'], shape: number[]): Value {
    const name = this.free(`constant_${this.constants.length}`)
    this.constants.push({ name, shape, values })
    return name
  }
}
