// Computes a measure: a formula whose columns stand inside aggregates, such as SUM([amount]) / COUNT().
import { NamedFormulaError } from '../formulas/compile'
import { computeTree } from '../formulas/compute'
import { FormulaError } from '../formulas/formula-error'
import { parseFormula, type Syntax } from '../formulas/parse'
import type { Memo } from '../memo'
import { quoted } from '../phrases'
import { arraysOf, type Column, type ColumnType, type Formula } from '../table/table'
import { withRoundedValues } from './columns'
import { type AggregateName, aggregates, countRows, type MeasuredGroups, isAggregate } from './aggregates'
import { bareColumn, columnsOfFormula, findColumn, type NamedInput } from './context'

type Call = Extract<Syntax, { kind: 'call' }>

/** The rows that a measure is taken over. */
export interface MeasuredRows {
  table: NamedInput
  grouping: MeasuredGroups
  /** The value of CUTOFF(), in days since 1970. */
  cutoff: number | null
  memo: Memo
}

const typeWords: Record<ColumnType, string> = {
  number: 'a number',
  date: 'a date',
  category: 'text',
  text: 'text'
}

class Measurer {
  /** One column for each aggregate in the formula, with a row for each group. */
  private readonly parts: Column[] = []
  readonly inputs = new Set<string>()

  constructor(private readonly rows: MeasuredRows) {}

  compute(text: string): Column {
    const tree = this.withAggregatesComputed(parseFormula(text))
    const groups = { rowCount: this.rows.grouping.groupCount, columns: this.parts }
    return computeTree(groups, tree, this.rows.memo).column
  }

  /** Replaces each aggregate in a tree by a reference to the column of its results. */
  private withAggregatesComputed(node: Syntax): Syntax {
    if (node.kind === 'column' && findColumn(this.rows.table, node.name))
      throw new FormulaError(
        `A group has many values of ${quoted(node.name)}. Put it inside SUM(…), AVERAGE(…), LAST(…) or the like.`,
        node
      )
    if (node.kind !== 'call') return node
    const name = node.name.toUpperCase()
    // With several arguments, SUM, AVERAGE, MIN and MAX are the usual functions of formulas.
    if (isAggregate(name) && node.arguments.length <= 1) return this.addPart(node, this.aggregate(name, node))
    if (name === 'CUTOFF') return this.addPart(node, this.cutoff(node))
    return { ...node, arguments: node.arguments.map((argument) => this.withAggregatesComputed(argument)) }
  }

  private addPart({ from, to }: Call, column: Column): Syntax {
    const name = `part ${this.parts.length + 1}`
    this.parts.push(bareColumn(column, name))
    return { kind: 'column', name, from, to }
  }

  private aggregate(name: AggregateName, node: Call): Column {
    const { table, grouping, memo } = this.rows
    const groupArrays = grouping.times ? [grouping.groupOfRow, grouping.times] : [grouping.groupOfRow]
    const argument = node.arguments.at(0)
    if (!argument) {
      if (name !== 'COUNT') throw new FormulaError(`${name} is written ${name}([column]).`, node)
      return {
        name,
        type: 'number',
        values: memo.get([grouping.groupOfRow], name, () => countRows(grouping))
      }
    }
    const { column, inputs } = computeTree(table, argument, memo)
    for (const input of inputs) this.inputs.add(input)
    const { types, compute } = aggregates[name]
    if (!(types as ColumnType[]).includes(column.type))
      throw new FormulaError(`This is ${typeWords[column.type]}, and ${name} needs a number.`, argument)
    return memo.get([...arraysOf(column), ...groupArrays], [name, column.type], () =>
      compute(bareColumn(column, name), grouping)
    )
  }

  private cutoff(node: Call): Column {
    const { cutoff, grouping, memo } = this.rows
    if (cutoff === null) throw new FormulaError('CUTOFF() needs the rows to be split at a date.', node)
    const values = memo.get([grouping.groupOfRow], cutoff, () =>
      new Float64Array(grouping.groupCount).fill(cutoff)
    )
    return { name: '', type: 'date', values, hasTime: false }
  }
}

/** Returns the measure's value for each group, and the columns that it reads. */
export function computeMeasure(measure: Formula, rows: MeasuredRows): { column: Column; inputs: string[] } {
  try {
    // This call only checks the names: it throws a `MissingColumnError` for an unknown column.
    columnsOfFormula(rows.table, measure.text)
    const measurer = new Measurer(rows)
    const column = measurer.compute(measure.text)
    const rounded = rows.memo.get(arraysOf(column), column.type, () => withRoundedValues(column))
    return { column: bareColumn(rounded, measure.name), inputs: [...measurer.inputs] }
  } catch (error) {
    throw error instanceof FormulaError ? new NamedFormulaError(measure, error) : error
  }
}
