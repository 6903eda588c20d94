// The configurations that have been tuned on the current rung, and how each came about.
import { canonicalJson } from '../../canonical-json'
import { hasClasses } from '../../tasks/by-task'
import { confusionOf, countsOf } from '../../tasks/confusion'
import { errorOf, type Goal } from '../../tasks/metrics'
import { joinPredictions } from '../../tasks/predictions'
import { timesTested } from '../../tasks/signal'
import { complexityOf, type Configuration } from './configuration'
import type { Change } from './proposals'
import { noiseBetween } from './search-loss'
import type { TunedConfiguration } from './tune-configuration'

/** A change on the way from the first configuration, and the share of the error that it removed. */
export interface Gain {
  change: Change
  share: number
  /** It is larger than the luck of the folds explains. */
  clear: boolean
}

export interface Entry extends TunedConfiguration {
  gains: Gain[]
}

/** A lead of less than this many standard errors is noise. */
const NOISE = 0.5
/** The best of a dozen tries is often ahead by one or two standard errors, so a finding takes more. */
const FINDING = 2.5
const LEAST_ROWS_FOR_FINDING = 20

function changeBetween(from: Configuration, to: Configuration): Change {
  return Object.fromEntries(
    Object.entries(to).filter(([name, value]) => from[name as keyof Configuration] !== value)
  )
}

export class Standings {
  readonly entries: Entry[] = []

  constructor(private readonly goal: Goal) {}

  has(configuration: Configuration): boolean {
    return this.entries.some((entry) => canonicalJson(entry.configuration) === canonicalJson(configuration))
  }

  /** `parent` is what it was changed from, on this rung if it was changed at all. */
  add(tuned: TunedConfiguration, parent?: Entry): Entry {
    const change = parent ? changeBetween(parent.configuration, tuned.configuration) : {}
    const gains = [...(parent?.gains ?? [])]
    if (parent && Object.keys(change).length > 0) {
      const left = errorOf(this.goal, tuned.score) / errorOf(this.goal, parent.score)
      // A change of what was changed before is one gain with it, and with all that came between.
      const again = gains.findIndex((gain) => Object.keys(change).some((name) => name in gain.change))
      const merged = again < 0 ? [] : gains.splice(again)
      gains.push({
        change: Object.assign({}, ...merged.map((gain) => gain.change), change),
        clear: this.clearlyBeats(tuned, parent) || merged.some(({ clear }) => clear),
        share:
          1 - merged.reduce((product, { share }) => product * (1 - share), Number.isFinite(left) ? left : 1)
      })
    }
    this.entries.push({ ...tuned, gains })
    return this.entries[this.entries.length - 1]
  }

  /** By loss, the least first. */
  ranked(): Entry[] {
    return this.entries.toSorted((a, b) => a.loss - b.loss)
  }

  beats(challenger: Entry, holder: Entry): boolean {
    return holder.loss - challenger.loss > NOISE * noiseBetween(challenger.parts, holder.parts, this.goal)
  }

  /** Whether a lead may be told to the user as a finding. A handful of rows of a class can show nothing. */
  private clearlyBeats(challenger: TunedConfiguration, holder: TunedConfiguration): boolean {
    const repeats = timesTested(challenger.parts)
    const tested = joinPredictions(challenger.parts)
    const isOnSameRows = joinPredictions(holder.parts).rows.length === tested.rows.length
    const counts = hasClasses(tested) ? countsOf(confusionOf({ ...tested, weights: undefined })) : []
    const outsideLargest = tested.rows.length - Math.max(0, ...counts.map(({ rows }) => rows))
    if (!isOnSameRows || outsideLargest / repeats < LEAST_ROWS_FOR_FINDING) return false
    const noise = noiseBetween(challenger.parts, holder.parts, this.goal) * Math.sqrt(repeats)
    return holder.loss - challenger.loss > FINDING * noise
  }

  /** The simplest of those that the best does not clearly beat. */
  leader(): Entry {
    const ranked = this.ranked()
    const bySimplicity = ranked.toSorted(
      (a, b) => complexityOf(a.configuration) - complexityOf(b.configuration)
    )
    return bySimplicity.find((entry) => !this.beats(ranked[0], entry)) ?? ranked[0]
  }
}
