// The worker's handlers for the requests in contract/steps.ts.
import type { CheckedInput } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import type { StepRefusal, StepSample, TableOutline } from '#contract/steps'
import { MarginError } from '#core/errors'
import { pageOf } from '#core/explore/list-rows'
import { NamedFormulaError } from '#core/formulas/compile'
import { undefinedRowTest } from '#core/formulas/compute'
import { among, findNamed, without } from '#core/named'
import { checkTypedStep } from '#core/steps/check-typed'
import { badStep } from '#core/steps/context'
import { readsColumn } from '#core/steps/follow-renames'
import { describeStepFailure, runStep, StepError } from '#core/steps/run'
import type { Step } from '#core/steps/step'
import { suggestKey, tableHints } from '#core/steps/suggest'
import { allRows, type Column, type Table } from '#core/table/table'
import { headOf } from '#core/table/take-rows'
import { encodeStepsFile } from '#files/model-file/steps-file'
import { writeSafely } from '#files/write-safely'
import { headerOf } from '#library/column-codec'
import type { Definition } from '#library/definitions'
import type { JobContext } from '../context'
import { editDefinition, versionToEdit } from '../edit-definition'
import type { Jobs } from '../job-types'
import { openNewTable } from '../new-table'
import { assembledTable, runDefinition, stepContextFor, stepsDocumentOf } from '../run-definition'
import { storeVersion } from '../store-dataset'

/** A formula's preview computes only this many rows, which keeps it fast enough to run while the user types. */
const PREVIEWED_ROWS = 50_000
const FIRST_EXAMPLES = 6
const UNDEFINED_EXAMPLES = 2
const MAX_LISTED_INPUTS = 4
const MAX_LISTED_COLUMNS = 40

/** Returns the definition of a version, and the table that a step at this place starts from. */
async function inputAt(
  context: JobContext,
  { versionId, index }: CheckedInput<'steps.input'>
): Promise<{ definition: Definition; table: Table }> {
  const definition = context.library.datasets.definitionOf(versionId)
  const steps = definition.steps.slice(0, index ?? undefined)
  const { table } = await runDefinition(context, { tables: definition.tables, steps })
  return { definition, table }
}

function outlineOf(table: Table): TableOutline {
  return { rowCount: table.rowCount, columns: table.columns.map(headerOf), hints: tableHints(table) }
}

/**
 * Lists a few of the columns that a step reads, and then those that it makes. A step that makes none shows the first.
 */
function shownColumns(before: Table, after: Table, step: Step): Column[] {
  const added = step.kind === 'summarise' ? after.columns : without(after.columns, before.columns)
  const others = without(after.columns, added)
  const inputs = step.kind === 'formula' ? among(others, added[0].computed?.inputs ?? []) : []
  const read =
    step.kind === 'formula' ? inputs : others.slice(0, 1000).filter(({ name }) => readsColumn(step, name))
  const leading = read.slice(0, MAX_LISTED_INPUTS)
  return [...leading, ...(added.length > 0 ? added : without(others, leading))].slice(0, MAX_LISTED_COLUMNS)
}

/** Chooses the first few rows, and then a few that show more of the step's effect. */
function exampleRows(table: Table, step: Step): number[] {
  const rows = allRows(table.rowCount)
  // The first periods have no earlier values, and the rows for the next periods come last.
  if (step.kind === 'earlier') return Array.from(rows.slice(-FIRST_EXAMPLES - UNDEFINED_EXAMPLES))
  const first = Array.from(rows.subarray(0, FIRST_EXAMPLES))
  const formula = step.kind === 'formula' ? findNamed(table.columns, step.name) : undefined
  if (!formula?.computed?.undefinedRows) return first
  const undefinedRows = rows.subarray(FIRST_EXAMPLES).filter(undefinedRowTest(table, formula))
  return [...first, ...undefinedRows.subarray(0, UNDEFINED_EXAMPLES)]
}

async function previewStep(request: CheckedInput<'steps.preview'>, context: JobContext): Promise<StepSample> {
  const { step, newTable } = request
  const { definition, table: whole } = await inputAt(context, request)
  const stepContext = await stepContextFor(context, definition.tables.slice(1), [{ ...step, off: false }])
  if (newTable && step.kind === 'join')
    stepContext.tables.set(step.table, (await openNewTable(context, definition, newTable)).table)
  const isPartial = step.kind === 'formula' && whole.rowCount > PREVIEWED_ROWS
  const input = isPartial ? headOf(whole, PREVIEWED_ROWS) : whole
  checkTypedStep(input, step, stepContext.tables)
  const { table, effect } = await runStep(input, step, stepContext)
  const columns = shownColumns(input, table, step)
  return {
    effect,
    columns: columns.map(headerOf),
    rows: pageOf(table, exampleRows(table, step), columns),
    isPartial
  }
}

function refusalOf(error: unknown): StepRefusal {
  if (!(error instanceof MarginError) || error.code === 'cancelled') throw error
  const { code } = error
  if (error instanceof NamedFormulaError)
    return { code, refusal: error.innerError.message, formula: error.formula.name, span: error.span }
  return { code, refusal: describeStepFailure(error), formula: null, span: null }
}

/** Returns the index that the edited step has after the edit, or null if there is no such step. */
function indexAfterEdit(edit: CheckedInput<'steps.edit'>['edit'], stepCount: number): number | null {
  if (edit.type === 'move') return edit.to
  if (edit.type === 'put' || edit.type === 'switch') return edit.index ?? stepCount - 1
  return null
}

/** If the edited step itself fails, the edit is refused. Any other step that fails can be switched off. */
async function editSteps(
  { versionId, edit, switchesOff }: CheckedInput<'steps.edit'>,
  context: JobContext
): Promise<DatasetSummary> {
  const { datasetId } = context.library.datasets.version(versionId)
  const { definition, change } = await editDefinition(context, versionToEdit(context, versionId, edit), edit)
  let { steps } = definition
  const editedIndex = indexAfterEdit(edit, steps.length)
  for (;;) {
    try {
      return await storeVersion(context, { datasetId }, { tables: definition.tables, steps }, change)
    } catch (error) {
      if (!(error instanceof StepError) || error.index === editedIndex) throw error
      if (!switchesOff) {
        const remedies = [{ label: 'Switch off the steps that cannot run', change: { switchesOff: true } }]
        throw new MarginError(error.code, `${error.message} Nothing was changed.`, { remedies })
      }
      steps = steps.with(error.index, { ...steps[error.index], off: true })
    }
  }
}

export const stepJobs = {
  'steps.input': async (request, context) => outlineOf((await inputAt(context, request)).table),

  'steps.joined': async ({ name: knownName, ...request }, context) => {
    const { definition, table: own } = await inputAt(context, request)
    const known = findNamed(definition.tables.slice(1), knownName)
    const opened = request.newTable
      ? await openNewTable(context, definition, request.newTable)
      : known && { name: known.name, table: await assembledTable(context, known), warnings: [] }
    if (!opened) throw badStep('Choose the table to add columns from.')
    const { name, table, warnings } = opened
    return { ...outlineOf(table), name, warnings, key: suggestKey(own, table, name) }
  },

  'steps.preview': (request, context) => previewStep(request, context).catch(refusalOf),

  'steps.edit': editSteps,

  'internal.writeSteps': ({ versionId, path }: { versionId: number; path: string }, context: JobContext) =>
    writeSafely(path, encodeStepsFile(stepsDocumentOf(context.library.datasets.definitionOf(versionId))))
} satisfies Jobs
