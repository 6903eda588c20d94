import { measure } from '#core/evaluate/evaluation'
import { nameGiver } from '#core/predict/name-giver'
import type { TargetEvaluation } from '#core/predict/summary'
import type { Batch } from '#core/table/batch'
import { isGapAmongValues } from '#core/table/gaps'
import { parseNumber } from '#core/table/parse-number'
import { allRows, GAP } from '#core/table/table'
import { byTask } from '#core/tasks/by-task'
import type { FittedClasses, FittedNumber, FittedTarget } from '#core/tasks/fitted-target'
import { joinPredictions, type Predictions, takePredictions } from '#core/tasks/predictions'
import type { Target } from '#core/tasks/target'
import { testedOn } from '#core/tasks/tasks'
import { withNotes } from '#presentation/evaluation-notes'
import type { Input } from './input'
import { levelsReader } from './read-columns'

/** Curves need every row at once, so the evaluation rests on the first rows, and memory stays bounded. */
const MOST_ROWS = 250_000
const MOST_CELLS = 2_000_000

interface TargetReader {
  mostRows: number
  /** NaN for a gap. */
  read(batch: Batch): Float64Array | Promise<Float64Array>
  target(actual: number[], rows: Int32Array): Target
}

/** Gives each row its class's index, or one past the last for an unknown class. */
function classReader({ task, name, classes }: FittedClasses, input: Input, place: number): TargetReader {
  const read = levelsReader(input, place, name, classes)
  const labelOf = (level: string): number => {
    // Where the classes were numbers, 1.0 is the class 1.
    const label = classes.indexOf(classes.includes(level) ? level : String(parseNumber(level)))
    return label >= 0 ? label : isGapAmongValues(level) ? NaN : classes.length
  }
  return {
    mostRows: Math.min(MOST_ROWS, Math.floor(MOST_CELLS / classes.length)),
    read(batch) {
      const { codes, levels } = read(batch)
      const labels = levels.map(labelOf)
      return Float64Array.from(codes, (code) => (code === GAP ? NaN : labels[code]))
    },
    target(actual, rows) {
      const others = actual.includes(classes.length) ? [nameGiver(classes)('(another class)')] : []
      return { task, name, rows, classes: [...classes, ...others], labels: Int32Array.from(actual) }
    }
  }
}

function numberReader({ task, name }: FittedNumber, input: Input, place: number): TargetReader {
  const parser = input.records.parser(place, { type: 'number' })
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
  private knownRows = 0

  constructor(fittedTarget: FittedTarget, input: Input, place: number) {
    this.reader = byTask(fittedTarget, {
      classify: (fitted) => classReader(fitted, input, place),
      regress: (fitted) => numberReader(fitted, input, place)
    })
  }

  async add(batch: Batch, predictions: Predictions): Promise<Float64Array> {
    const actual = await this.reader.read(batch)
    const known = allRows(actual.length).filter((row) => !Number.isNaN(actual[row]))
    const taken = known.subarray(0, Math.max(0, this.reader.mostRows - this.knownRows))
    this.knownRows += known.length
    if (taken.length > 0) this.predictions.push(takePredictions(predictions, taken))
    for (const row of taken) this.actual.push(actual[row])
    return actual
  }

  result(): TargetEvaluation | null {
    if (this.actual.length === 0) return null
    const rows = allRows(this.actual.length)
    const tested = testedOn(this.reader.target(this.actual, rows), rows, joinPredictions(this.predictions))
    return { evaluation: withNotes(measure(tested)), knownRows: this.knownRows }
  }
}
