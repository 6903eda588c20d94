import { intervalWarnings } from '#core/evaluate/score-warnings'
import { measure } from '#core/evaluate/evaluation'
import type { Preparation } from '#core/features/preparation'
import { independent } from '#core/numeric/intervals'
import { sumOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import { nameGiver } from '#core/predict/name-giver'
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
import { noTarget, type Target } from '#core/tasks/target'
import { testPredictionsOf } from '#core/tasks/tasks'
import { hasWeight } from '#core/tasks/test-predictions'
import { withNotes } from '#presentation/evaluation-notes'
import type { Input } from './input'
import { levelsReader } from './read-columns'
import type { ValueParser } from '#core/table/given-type'

/** Curves need every row at once, so the evaluation rests on the first rows, and memory stays bounded. */
const MOST_ROWS = 250_000
const MOST_CELLS = 2_000_000
const MOST_UNKNOWN_LABELS = 1000
/** Among millions of rows, some have the key of a training row by chance. */
const LEAST_LEARNT = 0.005

interface TargetReader {
  mostRows: number
  /** NaN for a gap. */
  read(batch: Batch): Float64Array | Promise<Float64Array>
  target(actual: number[], rows: Int32Array): Target
}

/** Where the input has the target, and how the training file's was read. */
interface TargetColumn {
  input: Input
  place: number
  cells: Preparation['targetCells']
}

/** Gives each row its class's index, or one past the last for an unknown class. */
function classReader(
  { task, name, classes }: FittedClasses,
  { input, place, cells }: TargetColumn,
  unknown: Map<string, number>
): TargetReader {
  const read = levelsReader(input, place, name, classes, cells?.gaps)
  const labelOf = (level: string): number => {
    // Where the classes were numbers, 1.0 is the class 1.
    const label = classes.indexOf(classes.includes(level) ? level : String(parseNumber(level)))
    return label >= 0 ? label : isMissingAmongValues(level) ? NaN : classes.length
  }
  return {
    mostRows: Math.min(MOST_ROWS, Math.floor(MOST_CELLS / classes.length)),
    read(batch) {
      const { codes, levels } = read(batch)
      const labels = levels.map(labelOf)
      for (const code of codes.filter((code) => labels[code] === classes.length)) {
        const rows = unknown.get(levels[code]) ?? 0
        if (rows > 0 || unknown.size < MOST_UNKNOWN_LABELS) unknown.set(levels[code], rows + 1)
      }
      return Float64Array.from(codes, (code) => (code === MISSING ? NaN : labels[code]))
    },
    target(actual, rows) {
      const others = actual.includes(classes.length) ? [nameGiver(classes)('(another class)')] : []
      return { task, name, rows, classes: [...classes, ...others], labels: Int32Array.from(actual) }
    }
  }
}

function numberReader({ task, name }: FittedNumber, { input, place, cells }: TargetColumn): TargetReader {
  const parser = input.records.parser(place, { type: 'number', readsLimits: true, ...cells })
  return {
    mostRows: MOST_ROWS,
    read: async (batch) => (await parser.parse(batch)).values,
    target: (actual, rows) => ({ task, name, rows, values: Float64Array.from(actual) })
  }
}

/** Reads the input's own target, to judge the predictions by. */
export class TargetEvaluator {
  private readonly reader: TargetReader
  private readonly predictions: Predictions[] = []
  private readonly actual: number[] = []
  private readonly positions: number[] = []
  private readonly learnt: number[] = []
  private readonly unknown = new Map<string, number>()
  private knownRows = 0
  private rowCount = 0
  /** Where the model's rows were weighted and the input has that column too. */
  private readonly weightParser: ValueParser | null
  private readonly weights: number[] = []

  constructor(
    private readonly model: Model,
    input: Input,
    place: number
  ) {
    const column: TargetColumn = { input, place, cells: model.preparation.targetCells }
    this.reader = byTask(model.fittedTarget, {
      classify: (fitted) => classReader(fitted, column, this.unknown),
      outliers: noTarget,
      regress: (fitted) => numberReader(fitted, column)
    })
    const weighting = input.records.names.findIndex((name) => name === model.settings.weightBy)
    this.weightParser = weighting < 0 ? null : input.records.parser(weighting, { type: 'number' })
  }

  /** `learnt` marks the rows that the model learnt from. */
  async add(batch: Batch, predictions: Predictions, learnt?: Uint8Array): Promise<Float64Array> {
    const actual = await this.reader.read(batch)
    const known = allRows(actual.length).filter((row) => !Number.isNaN(actual[row]))
    const taken = known.subarray(0, Math.max(0, this.reader.mostRows - this.knownRows))
    this.knownRows += known.length
    if (taken.length > 0) this.predictions.push(takePredictions(predictions, taken))
    const weights = await this.weightParser?.parse(batch)
    for (const row of taken) {
      if (weights) this.weights.push(weights.values[row])
      this.actual.push(actual[row])
      this.positions.push(this.rowCount + row)
      this.learnt.push(learnt?.[row] ?? 0)
    }
    this.rowCount += actual.length
    return actual
  }

  /** With `among`, the evaluation is of only those of its rows whose positions pass. */
  result(among: (position: number) => boolean = () => true): TargetEvaluation | null {
    if (this.actual.length === 0) return null
    const rows = allRows(this.actual.length)
    const weighted = this.weights.every((weight) => weight >= 0) && this.weights.some((weight) => weight > 0)
    const target = {
      ...this.reader.target(this.actual, rows),
      ...(weighted && { weights: Float64Array.from(this.weights) })
    }
    const tested = testPredictionsOf(target, rows, joinPredictions(this.predictions))
    const goal = goalOf(this.model.settings, this.model.fittedTarget)
    const [fresh, learnt] = [0, 1].map((mark) => rows.filter((row) => this.learnt[row] === mark))
    const recognised = learnt.length > LEAST_LEARNT * rows.length
    const kept = (recognised && fresh.length > 0 ? fresh : rows).filter((row) => among(this.positions[row]))
    const judged = takePredictions(tested, kept)
    const unknownLabels = Array.from(this.unknown, ([label, rows]) => ({ label, rows })).sort(
      (a, b) => b.rows - a.rows
    )
    const anyKnown = sumOf(unknownLabels.map(({ rows }) => rows)) < this.knownRows
    return {
      evaluation:
        anyKnown && hasWeight(judged)
          ? withNotes(measure(judged, goal), intervalWarnings(judged, independent))
          : null,
      unweighted: weighted ? null : this.model.settings.weightBy,
      knownRows: this.knownRows,
      judgedRows: rows.length,
      learnt: recognised
        ? { rows: learnt.length, score: metrics[goal].of(takePredictions(tested, learnt)) }
        : null,
      unknownLabels
    }
  }
}
