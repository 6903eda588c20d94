// Adds computed columns to a table, and to the new rows that a model scores.
import { type MarginError, usage } from '../errors'
import { evaluatorFor, type Expression, type Input } from '../features/expression'
import { type Preparation, sourceColumns } from '../features/preparation'
import { among, findNamed, indexOfName, without } from '../named'
import { quoted } from '../phrases'
import {
  allRows,
  cellAt,
  type Column,
  columnNamed,
  columnsNamed,
  type Formula,
  MISSING,
  hasLevels,
  isMissing,
  type Table,
  tableFormulas
} from '../table/table'
import { type CompiledFormula, compileFormulas } from './compile'
import type { Term, TextTerm } from './terms'

const MAX_FORMULAS = 200
const MAX_NAME_LENGTH = 200
/** The chunk size, small enough for every operand's values to stay in the processor's cache. */
const ROWS_AT_ONCE = 4096
/** A computed date must fall in the years 1 to 9999. The limits are in days since 1970. */
const FIRST_DAY = -719_162
const LAST_DAY = 2_932_896

function inputOf(column: Column): Input {
  const { name, gaps } = column
  return hasLevels(column)
    ? { name, gaps, type: 'category', levels: column.levels, pooled: [] }
    : { name, gaps, type: column.type }
}

function evaluateOnTable(expression: Expression, table: Table): Float64Array {
  const evaluate = evaluatorFor(expression, (name) => columnNamed(table, name))
  const rows = allRows(table.rowCount)
  const values = new Float64Array(table.rowCount)
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE)
    evaluate(rows.subarray(first, first + ROWS_AT_ONCE), values.subarray(first, first + ROWS_AT_ONCE))
  return values
}

function computeCategory(name: string, term: TextTerm, table: Table): Column {
  const texts = term.texts ?? []
  const expression = term.toExpression((text) => (text === null ? MISSING : texts.indexOf(text)), [])
  const textIndexes = evaluateOnTable(expression, table)
  // Only texts that occur in some row become levels.
  const usedIndexes = new Set(textIndexes)
  const levels = texts.filter((_, index) => usedIndexes.has(index))
  const codeByIndex = texts.map((text) => levels.indexOf(text))
  const codes = Int32Array.from(textIndexes, (index) => codeByIndex[index] ?? MISSING)
  return { name, type: 'category', levels, codes }
}

function computeColumn(name: string, term: Term, table: Table): Column {
  if (term.type === 'text') return computeCategory(name, term, table)
  // Adding 0 turns −0 into 0.
  const values = evaluateOnTable(term.expression, table).map((value) => value + 0)
  if (term.type === 'number') return { name, type: 'number', values }
  const days = values.map((day) => (day >= FIRST_DAY && day <= LAST_DAY ? day : NaN))
  return { name, type: 'date', values: days, hasTime: days.some((day) => Math.abs(day % 1) > 0) }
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

/** Computes one column for each formula. `inputs` describes how to read the table's columns. */
function computeColumns(table: Table, formulas: Formula[], inputs: Input[]): Column[] {
  const compiledByName = compileFormulas(formulas, inputs)
  return formulas.map(({ name, text }) => {
    const compiled = compiledByName.get(name) as CompiledFormula
    const column = computeColumn(name, compiled.term, table)
    const plainInputs = columnsNamed(table, without(compiled.inputs, formulas))
    let undefinedRows = 0
    for (let row = 0; row < table.rowCount; row++)
      if (isUndefinedAt(column, plainInputs, row)) undefinedRows++
    return { ...column, computed: { text, inputs: compiled.inputs, undefinedRows } }
  })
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
  return allRows(rowCount).every((row) => String(cellAt(first, row)) === String(cellAt(second, row)))
}

/**
 * Returns the table with its computed columns replaced by one column for each formula. A non-computed column may share
 * a formula's name only if it has the same values too, as in a file that Margin exported.
 */
export function withFormulas(table: Table, formulas: Formula[]): Table {
  checkNames(formulas)
  const plainColumns = table.columns.filter(({ computed }) => !computed)
  const keptColumns = without(plainColumns, formulas)
  const clashingColumns = among(plainColumns, formulas)
  let computedColumns: Column[]
  try {
    computedColumns = computeColumns({ ...table, columns: keptColumns }, formulas, keptColumns.map(inputOf))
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
  const computedColumns = computeColumns(table, preparation.formulas, sourceColumns(preparation))
  return { ...table, columns: [...table.columns, ...computedColumns] }
}

/** Makes a function that replaces each computed column in an expression by its formula, so that it reads only sources. */
export function formulaInliner(preparation: Preparation): (expression: Expression) => Expression {
  if (!preparation.formulas) return (expression) => expression
  const compiledByName = compileFormulas(preparation.formulas, sourceColumns(preparation))
  return function inline(node: Expression): Expression {
    if ('operands' in node) return { ...node, operands: node.operands.map(inline) } as Expression
    const term = 'source' in node ? compiledByName.get(node.source.name)?.term : undefined
    if (!term) return node
    if (term.type !== 'text') return term.expression
    return node.op === 'level'
      ? term.toExpression((text) => node.values.get(text) ?? node.otherwise, [])
      : node
  }
}
