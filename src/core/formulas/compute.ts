// Computed columns: in a table, and in the rows that a model scores.
import { type MarginError, usage } from '../errors'
import { evaluatorFor, type Expression, type Input } from '../features/expression'
import { type Preparation, sourceColumns } from '../features/preparation'
import { among, findNamed, placeOf, without } from '../named'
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
import { type Compiled, compileFormulas } from './compile'

const MOST_FORMULAS = 200
const LONGEST_NAME = 200
/** Few enough for every operand's values to stay in the processor's cache. */
const ROWS_AT_ONCE = 4096
/** The days whose year has four digits. */
const FIRST_DAY = -719_162
const LAST_DAY = 2_932_896

function inputOf(column: Column): Input {
  const { name, gaps } = column
  return hasLevels(column)
    ? { name, gaps, type: 'category', levels: column.levels, pooled: [] }
    : { name, gaps, type: column.type }
}

function valuesOf(expression: Expression, table: Table): Float64Array {
  const evaluate = evaluatorFor(expression, (name) => columnNamed(table, name))
  const rows = allRows(table.rowCount)
  const values = new Float64Array(table.rowCount)
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE)
    evaluate(rows.subarray(first, first + ROWS_AT_ONCE), values.subarray(first, first + ROWS_AT_ONCE))
  return values
}

function cellsOf(
  name: string,
  { term }: Compiled,
  evaluate: (expression: Expression) => Float64Array
): Column {
  if (term.type === 'text') {
    const texts = term.texts ?? []
    const places = evaluate(term.numbered((text) => (text === null ? MISSING : texts.indexOf(text)), []))
    const used = new Set(places)
    const levels = texts.filter((_, place) => used.has(place))
    const codeOf = texts.map((text) => levels.indexOf(text))
    return {
      name,
      type: 'category',
      levels,
      codes: Int32Array.from(places, (place) => codeOf[place] ?? MISSING)
    }
  }
  // Adding 0 turns −0 into 0.
  const values = evaluate(term.expression).map((value) => value + 0)
  if (term.type === 'number') return { name, type: 'number', values }
  const days = values.map((day) => (day >= FIRST_DAY && day <= LAST_DAY ? day : NaN))
  return { name, type: 'date', values: days, hasTime: days.some((day) => day % 1) }
}

function undefinedAmong(column: Column, read: Column[]): (row: number) => boolean {
  return (row) => isMissing(column, row) && !read.some((input) => isMissing(input, row))
}

/** Tells the rows in which a computed column has no value although all that it reads has one. */
export function undefinedIn(table: Table, column: Column): (row: number) => boolean {
  const inputs = column.computed?.inputs.flatMap((name) => findNamed(table.columns, name) ?? []) ?? []
  return undefinedAmong(
    column,
    inputs.filter(({ computed }) => !computed)
  )
}

/** `inputs` say how the formulas read the table's columns. */
function computedColumns(table: Table, formulas: Formula[], inputs: Input[]): Column[] {
  const compiled = compileFormulas(formulas, inputs)
  return formulas.map(({ name, text }) => {
    const own = compiled.get(name) as Compiled
    const column = cellsOf(name, own, (expression) => valuesOf(expression, table))
    const isUndefined = undefinedAmong(column, columnsNamed(table, without(own.inputs, formulas)))
    let undefinedRows = 0
    for (let row = 0; row < table.rowCount; row++) if (isUndefined(row)) undefinedRows++
    return { ...column, computed: { text, inputs: own.inputs, undefinedRows } }
  })
}

export function nameTaken(name: string): MarginError {
  return usage(`There is already a column named ${quoted(name)}. Choose another name.`, 'formula-name')
}

function checkNames(formulas: Formula[]): void {
  if (formulas.length > MOST_FORMULAS)
    throw usage(`A table can have at most ${MOST_FORMULAS} formulas.`, 'bad-formula')
  formulas.forEach(({ name }, at) => {
    if (name.trim() === '' || name.length > LONGEST_NAME)
      throw usage(`A computed column needs a name, of at most ${LONGEST_NAME} characters.`, 'formula-name')
    if (placeOf(formulas, name) < at) throw nameTaken(name)
  })
}

function holdsTheSame(read: Column, computed: Column, rowCount: number): boolean {
  return allRows(rowCount).every((row) => String(cellAt(read, row)) === String(cellAt(computed, row)))
}

/**
 * The table's own columns, and then one for each formula, in place of any that it had. A file may hold
 * a computed column already, as one that Margin exported does, if only with the same values.
 */
export function withFormulas(table: Table, formulas: Formula[]): Table {
  checkNames(formulas)
  const read = table.columns.filter(({ computed }) => !computed)
  const own = { ...table, columns: without(read, formulas) }
  const clashes = among(read, formulas)
  let added: Column[]
  try {
    added = computedColumns(own, formulas, own.columns.map(inputOf))
  } catch (error) {
    throw clashes.length > 0 ? nameTaken(clashes[0].name) : error
  }
  for (const column of added) {
    const clash = findNamed(clashes, column.name)
    if (clash && !holdsTheSame(clash, column, table.rowCount)) throw nameTaken(column.name)
  }
  return { ...table, columns: [...own.columns, ...added] }
}

/** The table with these formulas too, which take the place of its own of the same names. */
export function includingFormulas(table: Table, formulas: Formula[] = []): Table {
  if (formulas.length === 0) return table
  const own = tableFormulas(table.columns)
  if (formulas.every(({ name, text }) => findNamed(own, name)?.text === text)) return table
  return withFormulas(table, [...without(own, formulas), ...formulas])
}

/** New rows, which have a model's source columns, with its computed columns too. */
export function withComputedFeatures(preparation: Preparation, table: Table): Table {
  if (!preparation.formulas) return table
  return {
    ...table,
    columns: [...table.columns, ...computedColumns(table, preparation.formulas, sourceColumns(preparation))]
  }
}

/** Rewrites a prepared column's expression to read the source columns, where it reads a computed one. */
export function overSources(preparation: Preparation): (expression: Expression) => Expression {
  const compiled = compileFormulas(preparation.formulas ?? [], sourceColumns(preparation))
  const rewrite = (node: Expression): Expression => {
    if ('operands' in node) return { ...node, operands: node.operands.map(rewrite) } as Expression
    const term = 'source' in node ? compiled.get(node.source.name)?.term : undefined
    if (!term) return node
    if (term.type !== 'text') return term.expression
    return node.op === 'level' ? term.numbered((text) => node.values.get(text) ?? node.otherwise, []) : node
  }
  return preparation.formulas ? rewrite : (expression) => expression
}
