import { intervalWarnings } from '#core/evaluate/score-warnings'
import { computeTestMetrics } from '#core/evaluate/evaluation'
import type { Preparation } from '#core/features/preparation'
import { independent } from '#core/numeric/intervals'
import { sumOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import { uniqueNamer } from '#core/predict/unique-names'
import type { TargetEvaluation } from '#core/predict/summary'
import { goalOf } from '#core/settings/goal'
import type { Batch } from '#core/table/batch'
import { isMissingAmongValues } from '#core/table/missing-markers'
import { parseNumber } from '#core/table/parse-number'
import { allRows, MISSING } from '#core/table/table'
import { byTask } from '#core/tasks/by-task'
import type { FittedClasses, FittedNumber } from '#core/tasks/fitted-target'
import { metrics } from '#core/tasks/metrics'
import { joinPredictions, type Predictions, takePredictions } from '#core/tasks/predictions'
import { refuseWithoutTarget, type Target } from '#core/tasks/target'
import { testPredictionsOf } from '#core/tasks/tasks'
import { hasWeight } from '#core/tasks/test-predictions'
import { withNotes } from '#presentation/evaluation-notes'
import type { Input } from './input'
import { levelsReader } from './read-columns'
import type { ValueParser } from '#core/table/value-parser'

/** Only the first rows are evaluated, to bound memory, since curves such as ROC need all their rows at once. */
const MAX_ROWS = 250_000
const MAX_PROBABILITIES = 2_000_000
const MAX_UNKNOWN_LABELS = 1000
/**
 * An overlap with the training rows below this share is ignored, since among millions of rows some hashes
 * collide.
 */
const MIN_OVERLAP_SHARE = 0.005

interface TargetReader {
  maxRows: number
  /** Reads a batch's targets, with NaN for a missing one. */
  read(batch: Batch): Float64Array | Promise<Float64Array>
  target(actual: number[], rows: Int32Array): Target
}

/** The position of the target in the input, and how its cells were parsed in training. */
interface TargetColumn {
  input: Input
  columnIndex: number
  cells: Preparation['targetCells']
}

/**
 * Reads each row's class as its index. An unknown class gets the index after the last, and is counted in
 * `unknown`.
 */
function classReader(
  { task, name, classes }: FittedClasses,
  { input, columnIndex, cells }: TargetColumn,
  unknown: Map<string, number>
): TargetReader {
  const read = levelsReader(input, columnIndex, { name, knownLevels: classes, missingMarkers: cells?.gaps })
  const unknownClass = classes.length
  const labelOf = (level: string): number => {
    // Where the classes were numbers, 1.0 is the class 1.
    const label = classes.indexOf(classes.includes(level) ? level : String(parseNumber(level)))
    if (label >= 0) return label
    return isMissingAmongValues(level) ? NaN : unknownClass
  }
  return {
    maxRows: Math.min(MAX_ROWS, Math.floor(MAX_PROBABILITIES / classes.length)),
    read(batch) {
      const { codes, levels } = read(batch)
      const labels = levels.map(labelOf)
      for (const code of codes.filter((code) => labels[code] === unknownClass)) {
        const count = unknown.get(levels[code]) ?? 0
        if (count > 0 || unknown.size < MAX_UNKNOWN_LABELS) unknown.set(levels[code], count + 1)
      }
      return Float64Array.from(codes, (code) => (code === MISSING ? NaN : labels[code]))
    },
    target(actual, rows) {
      const others = actual.includes(unknownClass) ? [uniqueNamer(classes)('(another class)')] : []
      return { task, name, rows, classes: [...classes, ...others], labels: Int32Array.from(actual) }
    }
  }
}

function numberReader(
  { task, name }: FittedNumber,
  { input, columnIndex, cells }: TargetColumn
): TargetReader {
  const parser = input.records.parser(columnIndex, { type: 'number', readsLimits: true, ...cells })
  return {
    maxRows: MAX_ROWS,
    read: async (batch) => (await parser.parse(batch)).values,
    target: (actual, rows) => ({ task, name, rows, values: Float64Array.from(actual) })
  }
}

/** Reads the input's own target column, and evaluates the predictions against it. */
export class TargetEvaluator {
  private readonly reader: TargetReader
  private readonly predictions: Predictions[] = []
  private readonly actual: number[] = []
  private readonly positions: number[] = []
  private readonly trainingFlags: number[] = []
  private readonly unknown = new Map<string, number>()
  private knownRows = 0
  private rowCount = 0
  /** Null unless the model was trained with row weights, and the input has the weight column too. */
  private readonly weightParser: ValueParser | null
  private readonly weights: number[] = []

  constructor(
    private readonly model: Model,
    input: Input,
    columnIndex: number
  ) {
    const column: TargetColumn = { input, columnIndex, cells: model.preparation.targetCells }
    this.reader = byTask(model.fittedTarget, {
      classify: (fitted) => classReader(fitted, column, this.unknown),
      outliers: refuseWithoutTarget,
      regress: (fitted) => numberReader(fitted, column)
    })
    const weightColumn = input.records.names.findIndex((name) => name === model.settings.weightBy)
    this.weightParser = weightColumn < 0 ? null : input.records.parser(weightColumn, { type: 'number' })
  }

  /**
   * Adds a batch, and returns its actual targets. `trainingFlags` has a 1 for each row that the model was
   * trained on.
   */
  async add(batch: Batch, predictions: Predictions, trainingFlags?: Uint8Array): Promise<Float64Array> {
    const actual = await this.reader.read(batch)
    const rowsWithTarget = allRows(actual.length).filter((row) => !Number.isNaN(actual[row]))
    const keptRows = rowsWithTarget.subarray(0, Math.max(0, this.reader.maxRows - this.knownRows))
    this.knownRows += rowsWithTarget.length
    if (keptRows.length > 0) this.predictions.push(takePredictions(predictions, keptRows))
    const weights = await this.weightParser?.parse(batch)
    for (const row of keptRows) {
      if (weights) this.weights.push(weights.values[row])
      this.actual.push(actual[row])
      this.positions.push(this.rowCount + row)
      this.trainingFlags.push(trainingFlags?.[row] ?? 0)
    }
    this.rowCount += actual.length
    return actual
  }

  /** Evaluates the rows so far. With `passes`, the evaluation covers only the rows whose positions pass. */
  result(passes: (position: number) => boolean = () => true): TargetEvaluation | null {
    if (this.actual.length === 0) return null
    const rows = allRows(this.actual.length)
    const isWeighted =
      this.weights.every((weight) => weight >= 0) && this.weights.some((weight) => weight > 0)
    let target = this.reader.target(this.actual, rows)
    if (isWeighted) target = { ...target, weights: Float64Array.from(this.weights) }
    const allPredictions = testPredictionsOf(target, rows, joinPredictions(this.predictions))
    const goal = goalOf(this.model.settings, this.model.fittedTarget)

    // Training rows would bias the metrics, so they are excluded unless all rows are training rows.
    const trainingRows = rows.filter((row) => this.trainingFlags[row] === 1)
    const newRows = rows.filter((row) => this.trainingFlags[row] === 0)
    const hasTrainingRows = trainingRows.length > MIN_OVERLAP_SHARE * rows.length
    const eligibleRows = hasTrainingRows && newRows.length > 0 ? newRows : rows
    const evaluatedRows = eligibleRows.filter((row) => passes(this.positions[row]))
    const predictions = takePredictions(allPredictions, evaluatedRows)

    const unknownLabels = Array.from(this.unknown, ([label, rows]) => ({ label, rows }))
    unknownLabels.sort((a, b) => b.rows - a.rows)
    const hasKnownLabel = sumOf(unknownLabels.map(({ rows }) => rows)) < this.knownRows
    const canEvaluate = hasKnownLabel && hasWeight(predictions)
    return {
      evaluation: canEvaluate
        ? withNotes(computeTestMetrics(predictions, goal), intervalWarnings(predictions, independent))
        : null,
      unweighted: isWeighted ? null : this.model.settings.weightBy,
      knownRows: this.knownRows,
      evaluatedRows: rows.length,
      trainingOverlap: hasTrainingRows
        ? {
            rows: trainingRows.length,
            metric: metrics[goal].compute(takePredictions(allPredictions, trainingRows))
          }
        : null,
      unknownLabels
    }
  }
}
