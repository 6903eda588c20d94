// Adds computed columns to a table, and to the new rows that a model scores.
import { type MarginError, usage } from '../errors'
import { evaluatorFor, textEvaluatorFor } from '../features/evaluate'
import type { Expression, Input, TextExpression } from '../features/expression'
import { type Preparation, sourceColumns } from '../features/preparation'
import { type Memo, noMemo } from '../memo'
import { among, findNamed, indexOfName, without } from '../named'
import { hasTimeOfDay, isInCalendar } from '../numeric/calendar'
import { quoted } from '../phrases'
import { Dictionary } from '../table/dictionary'
import { levelTypeFor, withSortedLevels } from '../table/levels'
import {
  allRows,
  arraysOf,
  cellAt,
  type Column,
  columnNamed,
  columnsNamed,
  type Formula,
  formulasFor,
  MISSING,
  isMissing,
  type LevelColumn,
  type Table,
  tableFormulas
} from '../table/table'
import { type CompiledFormula, compileFormulas, compileTree } from './compile'
import type { Syntax } from './parse'
import type { Term } from './terms'
import { literalsOf, lookUp } from './texts'

const MAX_FORMULAS = 200
const MAX_NAME_LENGTH = 200
/** The chunk size, small enough for every operand's values to stay in the processor's cache. */
const ROWS_AT_ONCE = 1024
/** Engines differ in the last digits of functions such as LN, and a file may hold only 15 digits of a number. */
const SAME_VALUE_TOLERANCE = 1e-12

function inputOf(column: Column): Input {
  const { name, gaps, type } = column
  return type === 'category' ? { name, gaps, type, levels: column.levels, pooled: [] } : { name, gaps, type }
}

function evaluateOnTable(expression: Expression, table: Table): Float64Array {
  const evaluate = evaluatorFor(expression, (name) => columnNamed(table, name))
  const rows = allRows(table.rowCount)
  const values = new Float64Array(table.rowCount)
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE)
    evaluate(rows.subarray(first, first + ROWS_AT_ONCE), values.subarray(first, first + ROWS_AT_ONCE))
  return values
}

function computeLevels(name: string, expression: TextExpression, table: Table): LevelColumn {
  const evaluate = textEvaluatorFor(expression, (name) => columnNamed(table, name))
  const rows = allRows(table.rowCount)
  const dictionary = new Dictionary()
  const codes = new Int32Array(table.rowCount)
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    evaluate(rows.subarray(first, first + ROWS_AT_ONCE)).forEach((text, at) => {
      codes[first + at] = text === '' ? MISSING : dictionary.codeOf(text)
    })
  }
  const column: LevelColumn = { name, type: 'category', levels: dictionary.texts, codes }
  return withSortedLevels(literalsOf(expression) ? column : { ...column, type: levelTypeFor(column) })
}

function computeColumn(name: string, term: Term, table: Table): Column {
  if (term.type === 'text') return computeLevels(name, term.expression, table)
  const values = evaluateOnTable(term.expression, table)
  // Adding 0 turns −0 into 0.
  for (let row = 0; row < values.length; row++) values[row] += 0
  if (term.type === 'number') return { name, type: 'number', values }
  const days = values.map((day) => (isInCalendar(day) ? day : NaN))
  return { name, type: 'date', values: days, hasTime: days.some(hasTimeOfDay) }
}

/** A formula is undefined in a row if it has no value although all its inputs have one, as where it divides by 0. */
function isUndefinedAt(column: Column, inputs: Column[], row: number): boolean {
  return isMissing(column, row) && !inputs.some((input) => isMissing(input, row))
}

/** Makes a test for the rows in which a computed column's formula is undefined. */
export function undefinedRowTest(table: Table, column: Column): (row: number) => boolean {
  const inputs = column.computed?.inputs.flatMap((name) => findNamed(table.columns, name) ?? []) ?? []
  const plainInputs = inputs.filter(({ computed }) => !computed)
  return (row) => isUndefinedAt(column, plainInputs, row)
}

function countUndefinedRows(column: Column, inputs: Column[], rowCount: number): number {
  let count = 0
  for (let row = 0; row < rowCount; row++)
    if (isMissing(column, row) && isUndefinedAt(column, inputs, row)) count++
  return count
}

/** Computes one column for each formula. `sources` describes how to read the table's columns. */
function computeColumns(table: Table, formulas: Formula[], sources: Input[], memo: Memo): Column[] {
  const compiledByName = compileFormulas(formulas, sources)
  const columnsByName = new Map<string, Column>()

  function columnOf(name: string): Column {
    const formula = findNamed(formulas, name)
    if (!formula) return columnNamed(table, name)
    const column = columnsByName.get(name) ?? compute(formula)
    columnsByName.set(name, column)
    return column
  }

  function compute({ name, text }: Formula): Column {
    const { term, inputs } = compiledByName.get(name) as CompiledFormula
    const inputColumns = inputs.map(columnOf)
    const parameters = [name, text, inputColumns.map((input) => [input.name, input.type])]
    return memo.get(inputColumns.flatMap(arraysOf), parameters, () => {
      const column = computeColumn(name, term, table)
      // A row in which another formula gives no value is counted for that formula alone.
      const undefinedRows = countUndefinedRows(column, inputColumns, table.rowCount)
      return { ...column, computed: { text, inputs, undefinedRows } }
    })
  }

  return formulas.map(({ name }) => columnOf(name))
}

/**
 * Computes a tree that is not a column's formula, such as a condition for rows, and lists the columns that it reads.
 */
export function computeTree(table: Table, tree: Syntax, memo: Memo): { column: Column; inputs: string[] } {
  const { term, inputs } = compileTree(tree, table.columns.map(inputOf))
  const inputColumns = columnsNamed(table, inputs)
  if (tree.kind === 'column' && inputs.length === 1) return { column: inputColumns[0], inputs }
  const parameters = [tree, table.rowCount, inputColumns.map(({ name, type }) => [name, type])]
  const column = memo.get(inputColumns.flatMap(arraysOf), parameters, () => computeColumn('', term, table))
  return { column, inputs }
}

export function nameTakenError(name: string): MarginError {
  return usage(`There is already a column named ${quoted(name)}. Choose another name.`, 'formula-name')
}

function checkNames(formulas: Formula[]): void {
  if (formulas.length > MAX_FORMULAS)
    throw usage(`A table can have at most ${MAX_FORMULAS} formulas.`, 'bad-formula')
  formulas.forEach(({ name }, at) => {
    if (name.trim() === '' || name.length > MAX_NAME_LENGTH)
      throw usage(`A computed column needs a name, of at most ${MAX_NAME_LENGTH} characters.`, 'formula-name')
    if (indexOfName(formulas, name) < at) throw nameTakenError(name)
  })
}

function haveSameCells(first: Column, second: Column, rowCount: number): boolean {
  return allRows(rowCount).every((row) => {
    const [a, b] = [first, second].map((column) => cellAt(column, row))
    if (typeof a !== 'number' || typeof b !== 'number') return String(a) === String(b)
    return Math.abs(a - b) <= SAME_VALUE_TOLERANCE * Math.abs(a)
  })
}

/**
 * Returns the table with its computed columns replaced by one column for each formula. A non-computed column may share
 * a formula's name only if it has the same values too, as in a file that Margin exported.
 */
export function withFormulas(table: Table, formulas: Formula[], memo = noMemo): Table {
  checkNames(formulas)
  const plainColumns = table.columns.filter(({ computed }) => !computed)
  const keptColumns = without(plainColumns, formulas)
  const clashingColumns = among(plainColumns, formulas)
  let computedColumns: Column[]
  try {
    computedColumns = computeColumns(
      { ...table, columns: keptColumns },
      formulas,
      keptColumns.map(inputOf),
      memo
    )
  } catch (error) {
    // If a formula has the same name as a column, that clash probably caused the error.
    throw clashingColumns.length > 0 ? nameTakenError(clashingColumns[0].name) : error
  }
  for (const column of computedColumns) {
    const clashingColumn = findNamed(clashingColumns, column.name)
    if (clashingColumn && !haveSameCells(clashingColumn, column, table.rowCount))
      throw nameTakenError(column.name)
  }
  return { ...table, columns: [...keptColumns, ...computedColumns] }
}

/** Computes one more formula, whose name is not yet taken. `inputs` names the columns that it reads directly. */
export function computeFormula(table: Table, formula: Formula, inputs: string[], memo: Memo): Column {
  checkNames([...tableFormulas(table.columns), formula])
  const sources = table.columns.filter(({ computed }) => !computed).map(inputOf)
  return computeColumns(table, [formula, ...formulasFor(table, inputs)], sources, memo)[0]
}

/** Adds formulas to those that the table has. Each replaces any of the same name. */
export function withAddedFormulas(table: Table, formulas: Formula[] = []): Table {
  if (formulas.length === 0) return table
  const existing = tableFormulas(table.columns)
  if (formulas.every(({ name, text }) => findNamed(existing, name)?.text === text)) return table
  return withFormulas(table, [...without(existing, formulas), ...formulas])
}

/** Adds a model's computed columns to new rows, which have its source columns. */
export function withComputedFeatures(preparation: Preparation, table: Table): Table {
  if (!preparation.formulas) return table
  const computedColumns = computeColumns(table, preparation.formulas, sourceColumns(preparation), noMemo)
  return { ...table, columns: [...table.columns, ...computedColumns] }
}

/**
 * Makes a function that replaces each computed column in an expression by its formula, so that it reads only sources.
 */
export function formulaInliner(preparation: Preparation): (expression: Expression) => Expression {
  if (!preparation.formulas) return (expression) => expression
  const compiledByName = compileFormulas(preparation.formulas, sourceColumns(preparation))
  return function inline(node: Expression): Expression {
    if ('operands' in node) return { ...node, operands: node.operands.map(inline) } as Expression
    const term = 'source' in node ? compiledByName.get(node.source.name)?.term : undefined
    if (!term) return node
    if (term.type !== 'text') return term.expression
    return node.op === 'level' ? lookUp(term.expression, node.values, node.otherwise) : node
  }
}
