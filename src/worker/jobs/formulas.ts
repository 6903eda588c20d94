// The jobs that preview and edit the formulas of computed columns.
import type { FormulaEdit, FormulaValues } from '#contract/formulas'
import { MarginError } from '#core/errors'
import { NamedFormulaError } from '#core/formulas/compile'
import { nameTakenError, undefinedRowTest, withFormulas } from '#core/formulas/compute'
import { withColumnRenamed } from '#core/formulas/rename'
import { among } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import {
  cellAt,
  type Column,
  columnNamed,
  columnsNamed,
  countMissing,
  type Table,
  tableFormulas
} from '#core/table/table'
import { headOf } from '#core/table/take-rows'
import { headerOf } from '#library/column-codec'
import type { Jobs } from '../job-types'
import { askMain } from '../main-link'

/** The number of rows that a preview computes. The limit keeps it fast enough to run while the user types. */
const PREVIEWED_ROWS = 50_000
const FIRST_EXAMPLES = 6
const UNDEFINED_EXAMPLES = 2
const MAX_LISTED_INPUTS = 4

/**
 * Returns the table with its formulas edited. A changed formula keeps its position among the columns, and
 * formulas that use a renamed column get its new name.
 */
function applyEdits(table: Table, edits: FormulaEdit[]): Table {
  const names = table.columns.map(({ name }) => name)
  let formulas = tableFormulas(table.columns)
  for (const { formula, replaces } of edits) {
    if (formula && replaces !== null && replaces !== formula.name) {
      const rename = { from: replaces, to: formula.name }
      formulas = formulas.map(({ name, text }) => ({ name, text: withColumnRenamed(text, rename, names) }))
    }
    const index = formulas.findIndex(({ name }) => name === replaces)
    if (index >= 0) formulas = formula ? formulas.with(index, formula) : formulas.toSpliced(index, 1)
    else if (formula) formulas = [...formulas, formula]
  }

  const removedNames: string[] = []
  for (const { formula, replaces } of edits) {
    if (formula || replaces === null) continue
    const isAddedAgain = formulas.some((remaining) => remaining.name === replaces)
    if (!isAddedAgain) removedNames.push(replaces)
  }
  checkUnused(table, removedNames)
  const clashing = among(table.columns, formulas).find(({ computed }) => !computed)
  if (clashing) throw nameTakenError(clashing.name)
  return withFormulas(table, formulas)
}

/** Throws if a remaining formula reads one of the removed columns. */
function checkUnused(table: Table, removedNames: string[]): void {
  for (const name of removedNames) {
    const dependents = table.columns
      .filter((column) => !removedNames.includes(column.name) && column.computed?.inputs.includes(name))
      .map((column) => column.name)
    if (dependents.length === 0) continue
    const advice = `Change or remove ${dependents.length > 1 ? 'those formulas' : 'that formula'} first.`
    throw new MarginError('formula-in-use', `${quoted(name)} is used by ${quotedList(dependents)}. ${advice}`)
  }
}

/** Chooses the first few rows, and then a few more in which the formula gives no value. */
function exampleRows(table: Table, column: Column): number[] {
  const rows = Array.from({ length: Math.min(FIRST_EXAMPLES, table.rowCount) }, (_, row) => row)
  if (!column.computed?.undefinedRows) return rows
  const isUndefined = undefinedRowTest(table, column)
  for (let row = FIRST_EXAMPLES; row < table.rowCount; row++) {
    if (isUndefined(row)) rows.push(row)
    if (rows.length === FIRST_EXAMPLES + UNDEFINED_EXAMPLES) break
  }
  return rows
}

function previewValues(table: Table, name: string): FormulaValues {
  const column = columnNamed(table, name)
  const { inputs = [], undefinedRows = 0 } = column.computed ?? {}
  const listedInputs = inputs.slice(0, MAX_LISTED_INPUTS)
  const listedColumns = [...columnsNamed(table, listedInputs), column]
  return {
    type: column.type,
    rowCount: table.rowCount,
    missingCount: countMissing(column),
    undefinedRows,
    inputs: listedInputs,
    rows: exampleRows(table, column).map((row) => ({
      row,
      cells: listedColumns.map((listedColumn) => cellAt(listedColumn, row))
    }))
  }
}

export const formulaJobs = {
  'formula.preview': async ({ versionId, formula, replaces }, context) => {
    const table = headOf(await context.table(versionId), PREVIEWED_ROWS)
    try {
      return { values: previewValues(applyEdits(table, [{ formula, replaces }]), formula.name) }
    } catch (error) {
      if (!(error instanceof MarginError)) throw error
      return error instanceof NamedFormulaError && error.formula.name === formula.name
        ? { refusal: error.innerError.message, span: error.span }
        : { refusal: error.message, span: null }
    }
  },

  'formula.edit': async ({ datasetId, edits }, context) => {
    const { datasets } = context.library
    const { versionId } = datasets.get(datasetId)
    const table = applyEdits(await context.table(versionId), edits)
    const version = { ...datasets.version(versionId), columns: table.columns.map(headerOf) }
    await context.work.checkpoint()
    const dataset = await askMain('addVersion', { datasetId }, version)
    // Put the new table in the cache, so that the next job need not read it back.
    await context.table(dataset.versionId, table)
    return dataset
  }
} satisfies Jobs
