// Learns from the target how much each prepared column counts: as the weights of the learnt kernel, or as scales on the
// columns for any other kernel. Like the rest of the preparation, it sees only the rows that it is given.
import { hashWords } from '../numeric/hash'
import { valuesAt } from '../numeric/arrays'
import { takeMatrixRows } from '../numeric/matrix'
import { sumOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import { splitGroups, stratifiedSample, timesOf } from '../splits/split'
import type { KernelProblem } from '../svm/engine'
import { restrictFormulation } from '../svm/formulations/formulations'
import type { LearntKernel } from '../svm/learnt-kernel'
import { estimateLearningSeconds } from '../svm/parallel/estimate'
import { allRows, type Table } from '../table/table'
import type { Work } from '../work'
import { variances } from './sensitivity'
import { type FitContext, type LearntWeights, prepareTraining, type Training } from './training'

/** A set of training rows, and the settings with which they will be fitted. */
export interface WeightsRequest {
  rows: Int32Array
  settings: FitSettings
  /** The rows as `prepareTraining` gives them, if the caller has them already. */
  training?: Training
}

/** Batches are drawn from a sample of at most this many prepared cells, but of at least `MIN_SAMPLE_ROWS`. */
const MAX_SAMPLE_CELLS = 2e6
const MIN_SAMPLE_ROWS = 2000
/** The steps of gradient descent in each round of learning scales. */
const STEPS_PER_SCALE_ROUND = 20
/** A kernel that is learnt for this many steps has most of its gain, in a small part of the time. */
const BRIEF_LEARNING_STEPS = 60
const MIN_SCALE = 1e-3
const SCALE_DIGITS = 4
const MAX_CACHED_KERNELS = 100

/**
 * The latest kernels, by the content of the problem that each was learnt from. A search fits the same folds many times,
 * and a change of C or of the loss needs no new weights.
 */
const cachedKernels = new Map<string, LearntKernel>()

/** Returns the number of steps of gradient descent, which is 0 if the settings learn no weights. */
function stepsFor({ kernel, kernelSteps, scaleRounds }: FitSettings): number {
  return kernel === 'learnt' ? kernelSteps : STEPS_PER_SCALE_ROUND * scaleRounds
}

/**
 * Shortens the learning of the kernel, for fits that only guide a choice: those of a search, and the folds within a
 * fit. The folds that score a model learn in full.
 */
export function withBriefLearning(settings: FitSettings): FitSettings {
  return { ...settings, kernelSteps: Math.min(settings.kernelSteps, BRIEF_LEARNING_STEPS) }
}

export function estimateWeightsSeconds({ matrix }: Training, settings: FitSettings): number {
  return estimateLearningSeconds({ matrix, steps: stepsFor(settings) })
}

/** Learns the weights for each request. It is quicker to ask for those of all folds at once. */
export async function learnWeights(
  { table, target, engine }: FitContext,
  requests: WeightsRequest[],
  work: Work
): Promise<LearntWeights[]> {
  const problems: (KernelProblem | null)[] = []
  for (const { rows, settings, training } of requests) {
    if (stepsFor(settings) === 0) {
      problems.push(null)
      continue
    }
    problems.push(
      kernelProblemFor(table, rows, settings, training ?? prepareTraining(table, target, rows, settings))
    )
    await work.checkpoint()
  }

  const keys = problems.map((problem) => (problem ? keyOf(problem) : ''))
  const kernels = new Map(keys.map((key) => [key, cachedKernels.get(key)]))
  const unknown = new Map<string, KernelProblem>()
  problems.forEach((problem, index) => {
    if (problem && !kernels.get(keys[index])) unknown.set(keys[index], problem)
  })
  const learnt = unknown.size > 0 ? await engine.learnKernels([...unknown.values()], work) : []
  for (const [index, key] of [...unknown.keys()].entries()) {
    kernels.set(key, learnt[index])
    // A stop leaves the weights half learnt.
    if (!work.stopping) remember(key, learnt[index])
  }

  return problems.map((problem, index) => {
    const kernel = kernels.get(keys[index])
    if (!problem || !kernel) return {}
    return problem.smoothOnly ? { scales: scalesOf(kernel, problem) } : { kernel }
  })
}

function remember(key: string, kernel: LearntKernel): void {
  cachedKernels.set(key, kernel)
  const [oldest] = cachedKernels.keys()
  if (cachedKernels.size > MAX_CACHED_KERNELS) cachedKernels.delete(oldest)
}

function kernelProblemFor(
  table: Table,
  rows: Int32Array,
  settings: FitSettings,
  training: Training
): KernelProblem {
  const { matrix, formulation } = training
  const { seed } = settings
  const size = Math.max(MIN_SAMPLE_ROWS, MAX_SAMPLE_CELLS / matrix.columns)
  const positions = allRows(matrix.rows)
  const labels = 'labels' in formulation ? formulation.labels : undefined
  const sample = stratifiedSample({ rows: positions, labels }, positions, size, seed)
  // Only the learnt kernel refuses free text. Scales are learnt for the other columns alone.
  const { sparse, ...dense } = matrix
  return {
    matrix: sample === positions ? dense : takeMatrixRows(dense, sample),
    formulation: restrictFormulation(formulation, sample),
    dependence: dependenceOf(
      table,
      sample.map((position) => rows[position]),
      settings
    ),
    steps: stepsFor(settings),
    smoothOnly: settings.kernel !== 'learnt',
    seed
  }
}

function dependenceOf(table: Table, rows: Int32Array, { split }: FitSettings): KernelProblem['dependence'] {
  if (split.by === 'time') {
    // A row without a time counts as the earliest, since the split only ever trains on it.
    const times = valuesAt(timesOf(table, split.column), rows)
    return { by: 'time', keys: times.map((time) => (Number.isNaN(time) ? -Number.MAX_VALUE : time)) }
  }
  const groups = splitGroups(table, split, rows)
  return groups && { by: 'group', keys: Float64Array.from(groups) }
}

function keyOf({ matrix, formulation, dependence, steps, smoothOnly, seed }: KernelProblem): string {
  const answers =
    'labels' in formulation ? formulation.labels : 'targets' in formulation && formulation.targets
  const hashes = [matrix.values, answers, formulation.rowWeights, dependence?.keys].map(
    (values) => values && hashWords(new Uint32Array(values.buffer, values.byteOffset, values.byteLength / 4))
  )
  return JSON.stringify([hashes, matrix.oneHotBlocks, dependence?.by, steps, smoothOnly, seed])
}

/** Turns the smooth term's weights into scales that keep the columns' total variance, so that γ keeps its meaning. */
function scalesOf({ smooth: { weights } }: LearntKernel, { matrix }: KernelProblem): number[] | undefined {
  const columnVariances = variances(matrix)
  const meanWeight =
    sumOf(columnVariances.map((variance, column) => variance * weights[column])) / sumOf(columnVariances)
  if (!(meanWeight > 0)) return undefined
  return weights.map((weight) =>
    Math.max(MIN_SCALE, Number(Math.sqrt(weight / meanWeight).toPrecision(SCALE_DIGITS)))
  )
}
