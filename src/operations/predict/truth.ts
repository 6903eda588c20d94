import { measure } from '#core/evaluate/evaluation'
import { nameGiver } from '#core/predict/added-columns'
import type { TargetScores } from '#core/predict/summary'
import type { Batch } from '#core/table/batch'
import { isGapAmongValues } from '#core/table/gaps'
import { parseNumber } from '#core/table/parse-number'
import { allRows, GAP, hasLevels } from '#core/table/table'
import type { FittedTarget } from '#core/tasks/fitted-target'
import { joinPredictions, type Predictions, takePredictions } from '#core/tasks/predictions'
import type { Target } from '#core/tasks/target'
import { testedOn } from '#core/tasks/tasks'
import { withNotes } from '#presentation/evaluation-notes'
import type { Input } from './input'
import { type ColumnReader, levelsReader, valuesReader } from './read-columns'

/** Curves need every row at once, so the scores rest on the first rows, and memory stays bounded. */
const MOST_ROWS = 250_000
const MOST_CELLS = 2_000_000

/** Reads the input's own target, to judge the predictions by. */
export class Truth {
  private readonly read: ColumnReader
  private readonly classes: string[]
  private readonly mostRows: number
  private readonly kept = { predictions: [] as Predictions[], actual: [] as number[] }
  private knownRows = 0

  constructor(
    private readonly fittedTarget: FittedTarget,
    input: Input,
    place: number
  ) {
    this.classes = fittedTarget.task === 'classify' ? fittedTarget.classes : []
    this.mostRows = Math.min(MOST_ROWS, Math.floor(MOST_CELLS / this.classes.length))
    this.read =
      fittedTarget.task === 'classify'
        ? levelsReader(input, place, fittedTarget.name, fittedTarget.classes)
        : valuesReader(input, place, fittedTarget.name, { type: 'number' })
  }

  /** Gives each row's value, or its class's index: one past the last for an unknown class, and NaN for a gap. */
  async add(batch: Batch, predictions: Predictions): Promise<Float64Array> {
    const { column } = await this.read(batch)
    const labels = hasLevels(column) ? column.levels.map((level) => this.labelOf(level)) : []
    const actual = hasLevels(column)
      ? Float64Array.from(column.codes, (code) => (code === GAP ? NaN : labels[code]))
      : column.values
    const known = allRows(actual.length).filter((row) => !Number.isNaN(actual[row]))
    const taken = known.subarray(0, Math.max(0, this.mostRows - this.knownRows))
    this.knownRows += known.length
    if (taken.length > 0) this.kept.predictions.push(takePredictions(predictions, taken))
    for (const row of taken) this.kept.actual.push(actual[row])
    return actual
  }

  scores(): TargetScores | null {
    const { predictions, actual } = this.kept
    if (actual.length === 0) return null
    const rows = allRows(actual.length)
    const { name, task } = this.fittedTarget
    const others = actual.includes(this.classes.length) ? [nameGiver(this.classes)('(another class)')] : []
    const target: Target =
      task === 'regress'
        ? { task, name, rows, values: Float64Array.from(actual) }
        : { task, name, rows, classes: [...this.classes, ...others], labels: Int32Array.from(actual) }
    return {
      scores: withNotes(measure(testedOn(target, rows, joinPredictions(predictions)))),
      knownRows: this.knownRows
    }
  }

  /** Where the classes were numbers, 1.0 is the class 1. */
  private labelOf(level: string): number {
    const label = this.classes.indexOf(this.classes.includes(level) ? level : String(parseNumber(level)))
    if (label >= 0) return label
    return isGapAmongValues(level) ? NaN : this.classes.length
  }
}
