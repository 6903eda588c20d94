// Ranks features by recursive feature elimination.
import { featureWidth } from '../features/preparation'
import { sumOf } from '../numeric/statistics'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { stratifiedSample } from '../splits/split'
import { stage, type Work } from '../work'
import { columnSensitivities } from './sensitivity'
import { type FitContext, prepareTraining, problemFor } from './training'

const CELLS_PER_FIT = 500_000
const MIN_ROWS = 500
const MAX_ROWS = 2000
const MANY_FEATURES = 100

/**
 * Ranks all the features by recursive elimination (Guyon, Weston, Barnhill and Vapnik, 2002): fit, drop the features
 * that the scores depend on least, and fit again. The most useful feature comes first.
 *
 * The rounds stop at `keepCount` features, but are otherwise the same for every count. A smaller count therefore keeps
 * a subset of the features that a larger count keeps.
 */
export async function rankByElimination(
  context: FitContext,
  rows: Int32Array,
  { settings, keepCount }: { settings: FitSettings; keepCount: number },
  work: Work
): Promise<string[]> {
  const sampleSize = Math.max(MIN_ROWS, Math.min(MAX_ROWS, CELLS_PER_FIT / settings.features.length))
  const sample = stratifiedSample(context.target, rows, sampleSize, settings.seed)
  const counts: number[] = []
  for (let count = settings.features.length; count > keepCount; count = countAfterRound(count))
    counts.push(count)

  let ranking = settings.features
  for (const [round, count] of counts.entries()) {
    if (round > 0 && work.stopping) break
    const roundWork = stage(work, round / counts.length, (round + 1) / counts.length, 'Eliminating features')
    const roundSettings = eliminationSettings(settings, ranking.slice(0, count))
    const survivors = await rankBySensitivity(context, sample, roundSettings, roundWork)
    ranking = [...survivors, ...ranking.slice(count)]
  }
  return ranking
}

/** A round drops a third of the features while there are many, then a fifth, and the last few one by one. */
function countAfterRound(count: number): number {
  const dropped = Math.floor(count / (count > MANY_FEATURES ? 3 : 5))
  return count - Math.max(1, dropped)
}

/** The rounds use the default C and γ, so that tuning C and γ neither changes the selection nor repeats this work. */
export function eliminationSettings(
  { target, kernel, classWeights, transforms }: FitSettings,
  features: string[]
): FitSettings {
  return {
    ...defaultSettings,
    target,
    features,
    classWeights,
    transforms,
    kernel: kernel === 'linear' ? 'linear' : 'rbf'
  }
}

/** Fits once, and ranks the features by how much the scores depend on them. */
async function rankBySensitivity(
  { table, target, engine }: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<string[]> {
  await work.checkpoint()
  const training = prepareTraining(table, target, rows, settings)
  const svm = await engine.train(problemFor(training, settings), work)
  const byColumn = columnSensitivities(svm, training.matrix)
  return training.preparation.features
    .map((feature) => ({
      name: feature.name,
      sensitivity: sumOf(byColumn.subarray(feature.start, feature.start + featureWidth(feature)))
    }))
    .sort((a, b) => b.sensitivity - a.sensitivity)
    .map(({ name }) => name)
}
