import type { FormulaEdit, FormulaValues } from '#contract/formulas'
import { MarginError } from '#core/errors'
import { NamedFormulaError } from '#core/formulas/compile'
import { nameTaken, undefinedIn, withFormulas } from '#core/formulas/compute'
import { withColumnRenamed } from '#core/formulas/rename'
import { among } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import { cellAt, columnNamed, columnsNamed, countMissing, type Table, tableFormulas } from '#core/table/table'
import { headOf } from '#core/table/take-rows'
import { headerOf } from '#library/column-codec'
import type { Jobs } from '../job-types'
import { askMain } from '../main-link'

/** Few enough to keep up with typing. */
const PREVIEWED_ROWS = 50_000
const SHOWN_ROWS = 6
const SHOWN_UNDEFINED = 2
const SHOWN_INPUTS = 4

/** Each formula keeps its place among the columns. Those that use a renamed one follow it to its new name. */
function edited(table: Table, edits: FormulaEdit[]): Table {
  const names = table.columns.map(({ name }) => name)
  let formulas = tableFormulas(table.columns)
  for (const { formula, replaces } of edits) {
    if (formula && replaces !== null && replaces !== formula.name) {
      const rename = { from: replaces, to: formula.name }
      formulas = formulas.map(({ name, text }) => ({ name, text: withColumnRenamed(text, rename, names) }))
    }
    const place = formulas.findIndex(({ name }) => name === replaces)
    formulas = formulas.toSpliced(place < 0 ? formulas.length : place, 1, ...(formula ? [formula] : []))
  }
  const gone = edits
    .filter(({ formula }) => formula === null)
    .map(({ replaces }) => replaces)
    .filter((name) => !formulas.some((kept) => kept.name === name))
  for (const name of gone.filter((name) => name !== null)) {
    const users = table.columns.filter(
      (column) => !gone.includes(column.name) && column.computed?.inputs.includes(name)
    )
    if (users.length > 0)
      throw new MarginError(
        'formula-in-use',
        `${quoted(name)} is used by ${quotedList(users.map((user) => user.name))}. Change or remove that first.`
      )
  }
  const taken = among(table.columns, formulas).find(({ computed }) => !computed)
  if (taken) throw nameTaken(taken.name)
  return withFormulas(table, formulas)
}

function valuesOf(table: Table, name: string): FormulaValues {
  const column = columnNamed(table, name)
  const { inputs = [], undefinedRows = 0 } = column.computed ?? {}
  const read = columnsNamed(table, inputs)
  const isUndefined = undefinedIn(table, column)
  const rows = Array.from({ length: Math.min(SHOWN_ROWS, table.rowCount) }, (_, row) => row)
  for (
    let row = SHOWN_ROWS;
    undefinedRows > 0 && row < table.rowCount && rows.length < SHOWN_ROWS + SHOWN_UNDEFINED;
    row++
  )
    if (isUndefined(row)) rows.push(row)
  const shown = [...read.slice(0, SHOWN_INPUTS), column]
  return {
    type: column.type,
    rowCount: table.rowCount,
    missingCount: countMissing(column),
    undefinedRows,
    inputs: inputs.slice(0, SHOWN_INPUTS),
    rows: rows.map((row) => ({ row, cells: shown.map((one) => cellAt(one, row)) }))
  }
}

export const formulaJobs = {
  'formula.preview': async ({ versionId, formula, replaces }, context) => {
    const table = headOf(await context.table(versionId), PREVIEWED_ROWS)
    try {
      return { values: valuesOf(edited(table, [{ formula, replaces }]), formula.name) }
    } catch (error) {
      if (!(error instanceof MarginError)) throw error
      return error instanceof NamedFormulaError && error.formula.name === formula.name
        ? { refusal: error.slip.message, span: error.span }
        : { refusal: error.message, span: null }
    }
  },

  'formula.edit': async ({ datasetId, edits }, context) => {
    const { datasets } = context.library
    const { versionId } = datasets.get(datasetId)
    const table = edited(await context.table(versionId), edits)
    const version = { ...datasets.version(versionId), columns: table.columns.map(headerOf) }
    await context.work.checkpoint()
    const dataset = await askMain('addVersion', { datasetId }, version)
    await context.table(dataset.versionId, table)
    return dataset
  }
} satisfies Jobs
