// Opens the rows that the Predict tab scores: a file, a dataset, an earlier run, or a model's own test rows.
import type { RowsToScore, ScoringRequest, StepsRun } from '#contract/predict'
import { MarginError } from '#core/errors'
import type { TestSet } from '#core/evaluate/evaluation'
import { findNamed, without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import type { StepsDocument } from '#core/steps/document'
import { countLeftOutRows, hasPeriod, runStepsForPrediction } from '#core/steps/for-prediction'
import { continueHistory } from '#core/steps/history'
import { activeSteps, joinedTables, type Step } from '#core/steps/step'
import type { ReadWarning } from '#core/table/read-options'
import { allRows, isMissing, type Table } from '#core/table/table'
import { decodeModelFile } from '#files/model-file/model-file'
import { fileSource } from '#files/read/bytes/file-source'
import { sourcesOf, type SourceTable } from '#library/definitions'
import { heldOutRows, type HeldOutRows } from '#operations/predict/held-out-rows'
import {
  type Input,
  type InputRequest,
  matchInput,
  modelColumnNames,
  openInput
} from '#operations/predict/input'
import { tableRecords } from '#operations/predict/table-records'
import { needsSteps } from '#operations/stack/model-steps'
import { readParts, stackParts } from '#operations/stack/read-parts'
import { type JobContext, LIBRARY_FILE_LABEL } from './context'
import { readsAsStored } from './rule-changes'
import { assembledTable, stepContextFor, stepsDocumentOf } from './run-definition'
import { storedEvaluator } from './stored-evaluator'
import { storedFile } from './stored-file'
import { runSource } from './stored-run'

export interface OpenedRows {
  model: Model
  input: Input
  heldOut: HeldOutRows | null
  steps?: StepsRun
}

type FileRows = Pick<InputRequest, 'source' | 'options'>
type TableRows = { source: Input['source']; table: Table; warnings?: ReadWarning[] }
type Rows = (FileRows | TableRows) &
  Partial<Pick<Input, 'rows' | 'mapping'>> & { heldOut?: HeldOutRows; steps?: StepsRun }

/**
 * A dataset that is one file and some formulas is read from that file, so that its cells keep their original text. Any
 * other is read from its table.
 */
async function versionRows(context: JobContext, versionId: number): Promise<Rows> {
  const { datasets } = context.library
  const { tables, steps } = datasets.definitionOf(versionId)
  const [record, ...otherRecords] = sourcesOf(tables[0])
  const hasOnlyFormulas = activeSteps(steps).every(({ kind }) => kind === 'formula')
  const isOneFile =
    otherRecords.length === 0 && tables[0].fileColumn === null && !record.reading.fileName.includes('/')
  if (isOneFile && hasOnlyFormulas && (await readsAsStored(context, record))) {
    const { source, options } = storedFile(context.library, record)
    // Drops over-long rows as the import did, so that the row numbers match.
    return { source, options: { keepLongRows: false, ...options } }
  }
  return { source: { name: tables[0].name }, table: await context.table(versionId) }
}

async function runForModel(
  context: JobContext,
  model: Model,
  { table, steps, others }: { table: Table; steps: Step[]; others: SourceTable[] },
  keepsAllRows: boolean
): Promise<{ table: Table; steps: StepsRun }> {
  const [target, ...needed] = modelColumnNames(model)
  const stepContext = await stepContextFor(context, others, steps)
  const { table: result, effects } = await runStepsForPrediction(
    table,
    steps,
    { target, needed, keepsAllRows },
    stepContext
  )
  const ran = effects.filter((effect) => effect !== null)
  // A correction or a selection is of particular rows, which new rows rightly lack.
  const notes = ran
    .flatMap((effect) => effect.notes)
    .filter(({ code }) => code === 'period' || code === 'matched' || code === 'absent-level')
  return {
    table: result,
    steps: { stepCount: ran.length, notes, leftOutRows: countLeftOutRows(steps, effects) }
  }
}

/** If a step splits the rows at a date, the dataset is scored as it stands at the end of its rows. */
async function datasetRows(
  context: JobContext,
  model: Model,
  wanted: RowsToScore & { from: 'dataset' }
): Promise<Rows> {
  const { versionId, unlabelled } = wanted
  const { tables, steps } = context.library.datasets.definitionOf(versionId)
  if (hasPeriod(steps)) {
    const [main, ...others] = tables
    const run = await runForModel(
      context,
      model,
      { table: await assembledTable(context, main), steps, others },
      false
    )
    return { source: { name: main.name }, table: run.table, steps: { ...run.steps, leftOutRows: 0 } }
  }
  const rows = await versionRows(context, versionId)
  if (!unlabelled) return rows
  const table = await context.table(versionId)
  const { name } = model.fittedTarget
  const target = findNamed(table.columns, name)
  const withoutTarget = allRows(table.rowCount).filter((row) => !target || isMissing(target, row))
  if (withoutTarget.length === 0)
    throw new MarginError('no-rows', `Every row of this dataset has a value of ${quoted(name)}.`)
  return { ...rows, rows: withoutTarget }
}

/** Returns the rows of one of the model's test sets, with their holdout or out-of-fold predictions. */
async function testedRows(context: JobContext, modelId: number, testSet: TestSet): Promise<Rows> {
  const { versionId } = context.library.models.get(modelId)
  const evaluator = await storedEvaluator(context, modelId, { foldsAsked: true })
  const outOfFold = testSet === 'crossValidation' ? await evaluator.outOfFold() : null
  const tested = await evaluator.testPredictions(testSet)
  if (!tested || versionId === null) {
    const whyNoFolds = outOfFold?.failures[0] ?? 'This model was not cross-validated.'
    const cause = testSet === 'holdout' ? 'This model held out no rows.' : whyNoFolds
    throw new MarginError('no-unseen-rows', `${cause} Change Validation in the Fit tab, and fit again.`)
  }
  const heldOut = heldOutRows(tested, outOfFold?.folds ?? null)
  return { ...(await versionRows(context, versionId)), heldOut, rows: heldOut.rows }
}

/** The steps that a model was fitted after, and the newest rows that its dataset has of each of their tables. */
function stepsOfModel(
  { library }: JobContext,
  modelId: number
): { document?: StepsDocument; tables: SourceTable[] } {
  const { datasets, models } = library
  const { versionId } = models.get(modelId)
  if (versionId === null)
    return { document: decodeModelFile(models.file(modelId), LIBRARY_FILE_LABEL).steps, tables: [] }
  const definition = datasets.definitionOf(versionId)
  const newest = datasets.definitionOf(datasets.get(datasets.version(versionId).datasetId).versionId)
  const tables = definition.tables.map((table) => findNamed(newest.tables, table.name) ?? table)
  return { document: stepsDocumentOf(definition), tables }
}

async function fileRows(
  context: JobContext,
  modelId: number,
  model: Model,
  wanted: RowsToScore & { from: 'file' }
): Promise<Rows> {
  const { path, name } = await context.file(wanted.file)
  const source = fileSource(path, name)
  if (wanted.stamp !== undefined && wanted.stamp !== source.stamp)
    throw new MarginError('file-changed', `${quoted(name)} has changed since it was scored. Choose it again.`)
  const part = { source, options: wanted.options }
  const { document, tables } = stepsOfModel(context, modelId)
  if (!document || !(await needsSteps(model, document, part, context.work))) return part

  const lacking = without(joinedTables(activeSteps(document.steps)), tables)
  if (lacking.length > 0)
    throw new MarginError(
      'missing-table',
      `This model’s steps join ${quotedList(lacking)}, which did not come with it. Import the rows as a dataset, add the same steps there, and score that.`
    )
  const [earlier] = document.tables
  const [file] = await readParts([part], { earlier }, context.work)
  const incoming = stackParts([file], earlier.fileColumn)
  const [main, ...others] = tables
  const { table, steps, newRowsOf } = await continueHistory(incoming, document.steps, async () =>
    main ? assembledTable(context, main) : { rowCount: 0, columns: [] }
  )
  const run = await runForModel(context, model, { table, steps, others }, wanted.allRows ?? false)
  return { source, table: newRowsOf(run.table), warnings: file.warnings, steps: run.steps }
}

function runRows(context: JobContext, runId: number): Rows {
  const run = context.library.runs.get(runId)
  return { source: runSource(context, run), ...run.reading }
}

function rowsFor(context: JobContext, modelId: number, model: Model, wanted: RowsToScore): Promise<Rows> {
  if (wanted.from === 'run') return Promise.resolve(runRows(context, wanted.runId))
  if (wanted.from === 'dataset') return datasetRows(context, model, wanted)
  return wanted.from === 'file'
    ? fileRows(context, modelId, model, wanted)
    : testedRows(context, modelId, wanted.from)
}

export async function openRows(
  context: JobContext,
  { modelId, rows: wanted, mapping, remembered }: ScoringRequest['scoring']
): Promise<OpenedRows> {
  const model = await context.model(modelId)
  const { heldOut = null, steps, ...rows } = await rowsFor(context, modelId, model, wanted)
  const request = { mapping: rows.mapping ?? mapping, remembered, rows: rows.rows }
  const input =
    'table' in rows
      ? matchInput(model, {
          ...request,
          source: rows.source,
          records: tableRecords(rows.table, rows.warnings ?? [], context.work)
        })
      : await openInput(model, { ...request, source: rows.source, options: rows.options }, context.work)
  return { model, heldOut, input, steps }
}
