import { type MetricName, metrics } from '../evaluate/metrics'
import type { Split } from '../evaluate/split'
import { testedOn } from '../evaluate/tested'
import { type Study, sweepFor } from '../model/fold-scores'
import { interpret } from '../model/interpret'
import { thresholdFor } from '../model/learn'
import type { Outcome } from '../model/model'
import type { FitSettings } from '../model/settings'
import { kernelFor } from '../model/training'
import { selectFeatures } from '../select/select'
import type { Sweep } from '../svm/engine'
import type { Work } from '../work'
import type { Block } from './grid'
import type { Scoreboard } from './scoreboard'
import { withCandidate } from './tuned'

/** A fit of n rows seldom needs more than a few n steps. A count, unlike a clock, gives every machine the same winner. */
const STEPS_PER_ROW = 40
const LEAST_STEP_LIMIT = 50_000

export interface Contest {
  splits: Split[]
  settings: FitSettings
  metric: MetricName
  /** Fit every candidate to the end, however slow. */
  patient: boolean
}

/** Fits blocks of candidates in every fold, a fold at a time, so that an early stop still leaves a whole grid. */
export class FoldRunner {
  /** Selection depends on the fold and on whether the kernel is linear, and on nothing else that a search varies. */
  private readonly selections = new Map<string, string[]>()

  constructor(
    private readonly study: Study,
    private readonly contest: Contest,
    private readonly board: Scoreboard
  ) {}

  /** `onMark` hears the share of these fits that is done. */
  async run(blocks: Block[], work: Work, onMark: (share: number) => void): Promise<void> {
    const { splits, metric } = this.contest
    const markers = blocks.map((block) => this.board.enter(block))
    const fits =
      splits.length * blocks.reduce((sum, { costs, gammas }) => sum + costs.length * gammas.length, 0)
    onMark(0)
    // The engine's own progress is that of single sweeps.
    const quiet: Work = {
      get stopping() {
        return work.stopping
      },
      report: () => undefined,
      checkpoint: () => work.checkpoint()
    }

    const outcomes: Outcome[] = []
    const sweeps: (() => Sweep)[] = []
    for (const [fold, split] of splits.entries()) {
      for (const block of blocks) {
        const settings = await this.settingsIn(fold, block, quiet)
        sweeps.push(() => {
          const { sweep, outcome } = sweepFor(this.study, split, settings)
          outcomes[fold] = outcome
          const kernels = block.gammas.map((gamma) => kernelFor({ ...settings, gamma }, 1))
          const stepLimit = this.contest.patient
            ? undefined
            : Math.max(LEAST_STEP_LIMIT, STEPS_PER_ROW * split.train.length)
          return { ...sweep, kernels, costs: block.costs, stepLimit }
        })
      }
    }

    let done = 0
    await this.study.engine.sweep(
      sweeps,
      quiet,
      ({ sweep, kernel, cost, scores, converged, failure, supportVectors }) => {
        const fold = Math.floor(sweep / blocks.length)
        const outcome = outcomes[fold]
        const rule = {
          outcome,
          calibration: null,
          threshold: thresholdFor(this.contest.settings, outcome, false)
        }
        const score =
          scores &&
          metrics[metric].of(testedOn(this.study.target, splits[fold].test, interpret(rule, scores)))
        markers[sweep % blocks.length](fold, kernel, cost, { score, converged, failure, supportVectors })
        onMark(++done / fits)
      }
    )
  }

  private async settingsIn(fold: number, { sheet }: Block, work: Work): Promise<FitSettings> {
    const settings = withCandidate(this.contest.settings, { ...sheet, cost: 1, gamma: null })
    const key = `${fold} ${sheet.kernel === 'linear'}`
    const features =
      this.selections.get(key) ??
      (await selectFeatures(this.study, this.contest.splits[fold].train, settings, work)).features
    this.selections.set(key, features)
    return { ...settings, features, select: null }
  }
}
