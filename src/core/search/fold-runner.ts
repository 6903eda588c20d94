import { type FitContext, sweepFor } from '../pipeline/folds'
import { thresholdFor } from '../pipeline/learn'
import { selectFeatures } from '../pipeline/select'
import { kernelFor } from '../pipeline/training'
import type { FitSettings } from '../settings/settings'
import { withCandidate } from '../settings/tuned'
import type { Split } from '../splits/split'
import type { Sweep } from '../svm/engine'
import type { FittedTarget } from '../tasks/fitted-target'
import { interpret } from '../tasks/interpret'
import { type MetricName, metrics } from '../tasks/metrics'
import { testedOn } from '../tasks/tested'
import type { Work } from '../work'
import type { FoldResults } from './fold-results'
import type { Block } from './grid'

/** A fit of n rows seldom needs more than a few n steps. A count, unlike a clock, gives every machine the same winner. */
const STEPS_PER_ROW = 40
const LEAST_STEP_LIMIT = 50_000

export interface SearchDesign {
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
    private readonly context: FitContext,
    private readonly design: SearchDesign,
    private readonly foldResults: FoldResults
  ) {}

  /** `onProgress` hears the share of these fits that is done. */
  async run(blocks: Block[], work: Work, onProgress: (share: number) => void): Promise<void> {
    const { splits, metric } = this.design
    const recorders = blocks.map((block) => this.foldResults.enter(block))
    const fits =
      splits.length * blocks.reduce((sum, { costs, gammas }) => sum + costs.length * gammas.length, 0)
    onProgress(0)
    // The engine's own progress is that of single sweeps.
    const quiet: Work = {
      get stopping() {
        return work.stopping
      },
      report: () => undefined,
      checkpoint: () => work.checkpoint()
    }

    const fittedTargets: FittedTarget[] = []
    const sweeps: (() => Sweep)[] = []
    for (const [fold, split] of splits.entries()) {
      for (const block of blocks) {
        const settings = await this.settingsIn(fold, block, quiet)
        sweeps.push(() => {
          const { sweep, fittedTarget } = sweepFor(this.context, split, settings)
          fittedTargets[fold] = fittedTarget
          const kernels = block.gammas.map((gamma) => kernelFor({ ...settings, gamma }, 1))
          const stepLimit = this.design.patient
            ? undefined
            : Math.max(LEAST_STEP_LIMIT, STEPS_PER_ROW * split.train.length)
          return { ...sweep, kernels, costs: block.costs, stepLimit }
        })
      }
    }

    let done = 0
    await this.context.engine.sweep(
      sweeps,
      quiet,
      ({ sweep, kernel, cost, scores, converged, failure, supportVectors }) => {
        const fold = Math.floor(sweep / blocks.length)
        const fittedTarget = fittedTargets[fold]
        const rule = {
          fittedTarget,
          calibration: null,
          threshold: thresholdFor(this.design.settings, fittedTarget, false)
        }
        const score =
          scores &&
          metrics[metric].of(testedOn(this.context.target, splits[fold].test, interpret(rule, scores)))
        recorders[sweep % blocks.length](fold, kernel, cost, { score, converged, failure, supportVectors })
        onProgress(++done / fits)
      }
    )
  }

  private async settingsIn(fold: number, { subgrid }: Block, work: Work): Promise<FitSettings> {
    const settings = withCandidate(this.design.settings, { ...subgrid, cost: 1, gamma: null })
    const key = `${fold} ${subgrid.kernel === 'linear'}`
    const features =
      this.selections.get(key) ??
      (await selectFeatures(this.context, this.design.splits[fold].train, settings, work)).features
    this.selections.set(key, features)
    return { ...settings, features, select: null }
  }
}
