// The `margin predict` command.
import type { Command } from 'commander'
import { usage } from '#core/errors'
import type { Evaluation } from '#core/evaluate/evaluation'
import { verdictOn } from '#core/evaluate/verdict'
import { findNamed } from '#core/named'
import type { ExportedColumn } from '#core/predict/exported-columns'
import { counted, formatCount, quotedList } from '#core/phrases'
import { isFinished, type Model } from '#core/pipeline/model'
import { MAX_REASONS, MAX_TOP_ROWS, type TopRowsRequest } from '#core/predict/listing'
import type { ColumnMapping, Pairing } from '#core/predict/match-columns'
import { isOfNewRows, type ScoringSummary, type TargetEvaluation } from '#core/predict/summary'
import { hasClasses } from '#core/tasks/by-task'
import { predictedClasses } from '#core/tasks/fitted-target'
import { metrics } from '#core/tasks/metrics'
import { classesOf } from '#core/view/decision'
import type { ModelDocument } from '#files/model-file/document'
import { readModelFile } from '#files/model-file/read-model-file'
import { badValue, readList, readNumber } from '#operations/flag-values'
import { checkColumns, modelColumnNames } from '#operations/predict/input'
import { outputRows, storageByFormat } from '#operations/predict/output'
import { Scoring } from '#operations/predict/scoring'
import { topRows } from '#operations/predict/top-rows'
import { shellLine } from '#operations/shell-words'
import { describeContext } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { describeDrift, describeNoteCount, scoringWarnings } from '#presentation/predictions'
import { describeCoverage } from '#presentation/prediction-intervals'
import { describePromiseAndResult } from '#presentation/promise'
import { addFileFlags, type FileFlags } from './input-files'
import { addOutputFlags, type OutputFlags, outputFormatOf, outputRowsTo } from './output-file'
import { addReadFlags, readOptionsFrom } from './read-flags'
import { openRowsToScore } from './rows-to-score'
import { tell, TerminalWork, warn } from './terminal'

const MAX_DRIFT_WARNINGS = 5
const MAX_CLASSES_NAMED = 12
const POSITIVE_LABEL = 1

interface PredictFlags extends OutputFlags, FileFlags {
  allRows?: boolean
  columns?: string
  map?: string[]
  reasons?: number
  top?: number
  topClass?: string
}

export function addPredict(program: Command): void {
  const command = program
    .command('predict')
    .description('score a table’s rows with a model')
    .argument('<model>', 'a model file')
    .argument('<files...>', 'the table to score, or several to stack')
  addOutputFlags(command)
    .option('--columns <a,b>', 'only these columns, in this order; NEW=OLD renames one')
    .option('--all-rows', 'also score the rows that the model’s steps leave out')
    .option('--reasons <count>', 'add the columns that most push each row towards its prediction', (text) =>
      readCount('--reasons', text, MAX_REASONS)
    )
    .option('--top <rows>', 'only so many rows, ranked from the highest score or predicted number', (text) =>
      readCount('--top', text, MAX_TOP_ROWS)
    )
    .option('--top-class <class>', 'the class to rank for (default: the positive one of two)')
    .option(
      '--map <name=column>',
      'read the model’s column from another; with no column, treat it as missing (repeatable)',
      (pair, pairs: string[] = []) => [...pairs, pair]
    )
  addReadFlags(addFileFlags(command)).action(predict)
}

function readCount(flag: string, text: string, max: number): number {
  const expected = `a whole number from 1 to ${formatCount(max)}`
  const count = readNumber(flag, text, expected)
  if (!Number.isInteger(count) || count < 1 || count > max) throw badValue(flag, text, expected)
  return count
}

function readTop({ top: rows, topClass }: PredictFlags, { fittedTarget }: Model): TopRowsRequest | null {
  const classes = predictedClasses(fittedTarget)
  if (topClass !== undefined && (rows === undefined || classes.length === 0))
    throw usage('--top-class goes with --top, and a model of classes.')
  if (rows === undefined) return null
  if (topClass === undefined && classes.length <= 2) return { rows, label: POSITIVE_LABEL }
  if (topClass === undefined || !classes.includes(topClass))
    throw usage(`Say which class to rank for with --top-class: ${quotedList(classes, MAX_CLASSES_NAMED)}.`)
  return { rows, label: classes.indexOf(topClass) }
}

/**
 * Parses the NAME=COLUMN values of --map. A name may contain "=", so each is split after the longest matching model
 * column.
 */
function readMapping(pairs: string[], modelColumns: string[]): ColumnMapping {
  return pairs.map((pair) => {
    const matchingNames = modelColumns.filter((name) => pair.startsWith(`${name}=`))
    const separator = Math.max(pair.indexOf('='), ...matchingNames.map((name) => name.length))
    if (separator < 0)
      throw usage(
        `--map takes a column of the model and one of the file, as in weight=mass_kg, not “${pair}”.`
      )
    return { name: pair.slice(0, separator), column: pair.slice(separator + 1) || null }
  })
}

/**
 * Parses the value of --columns. An item with "=" renames a column, unless the input has a column of that very name.
 */
function readExportedColumns(text: string, inputNames: string[]): ExportedColumn[] {
  return readList(text).map((item) => {
    const equalsSign = findNamed(inputNames, item) === undefined ? item.indexOf('=') : -1
    if (equalsSign < 0) return { name: item, from: item }
    return { name: item.slice(0, equalsSign).trim(), from: item.slice(equalsSign + 1).trim() }
  })
}

function adviseMapping({ name, likely }: Pairing): string {
  const pair = `${name}=${likely ?? 'COLUMN'}`
  return `If it goes by another name, add --map ${shellLine([pair])}.`
}

function describeEvaluatedRows(rowCount: number, { knownRows, evaluatedRows }: TargetEvaluation): string {
  // The count is lower when rows that the model was trained on were excluded.
  if (rowCount < evaluatedRows) return counted(rowCount, 'new row')
  return evaluatedRows < knownRows ? `first ${counted(rowCount, 'row')}` : counted(rowCount, 'row')
}

function describeEvaluation(evaluation: Evaluation, target: TargetEvaluation): string {
  const { goal, rows } = evaluation
  const metricText = `${formatMetric(goal, evaluation[goal])} (${describeContext(evaluation)})`
  return `${metrics[goal].label} on the ${describeEvaluatedRows(rows, target)} with a known target: ${metricText}.`
}

function tellSummary(summary: ScoringSummary, { model, scores }: ModelDocument): void {
  const { warnings, notes, drift, target } = summary
  warn(warnings)
  if (target?.evaluation) tell(describeEvaluation(target.evaluation, target))
  if (target?.evaluation?.coverage) tell(`The ${describeCoverage(target.evaluation.coverage)}.`)
  const verdict = target?.evaluation && scores && isOfNewRows(summary) && verdictOn(target.evaluation, scores)
  if (verdict) tell(describePromiseAndResult({ ...verdict, coverage: undefined }))
  for (const warning of scoringWarnings(summary, classesOf(model))) tell(`Warning: ${warning}`)
  for (const count of notes) tell(`Note: ${describeNoteCount(count)}.`)
  for (const shift of drift.slice(0, MAX_DRIFT_WARNINGS))
    tell(`Warning: “${shift.column}” has shifted: ${describeDrift(shift)}.`)
  if (drift.length > MAX_DRIFT_WARNINGS)
    tell(`Warning: in all, ${formatCount(drift.length)} columns have shifted.`)
}

async function predict(modelPath: string, files: string[], flags: PredictFlags): Promise<void> {
  const { out } = flags
  const format = outputFormatOf(flags)
  const document = await readModelFile(modelPath)
  const { model } = document
  const mapping = readMapping(flags.map ?? [], modelColumnNames(model))
  const top = readTop(flags, model)
  const work = new TerminalWork()
  const request = { paths: files, options: readOptionsFrom(flags), mapping, flags }
  const { input, paths } = await openRowsToScore(document, request, work)
  checkColumns(model, input, adviseMapping)
  if (!isFinished(model))
    tell('Warning: this model’s fit is unfinished, so its predictions may differ from the optimum’s.')

  const scoring = new Scoring(model, input, null, flags.reasons)
  const batches = top ? topRows(scoring, top, work) : scoring.batches(work)
  const columns = flags.columns === undefined ? null : readExportedColumns(flags.columns, input.records.names)
  const rows = await outputRows(scoring, batches, { storage: storageByFormat[format], columns }, work)
  await outputRowsTo(flags, rows, [...paths, modelPath])

  const summary = scoring.summary()
  tellSummary(summary, document)
  if (top && hasClasses(model.fittedTarget) && !model.calibration)
    tell('Note: this model ranks rows, but gives no probabilities. For those, train it with --probability.')
  const part = top && top.rows < summary.scoredRows ? `the top ${formatCount(top.rows)} of ` : ''
  if (out !== undefined) tell(`Wrote ${part}${counted(summary.scoredRows, 'prediction')} to ${out}.`)
}
