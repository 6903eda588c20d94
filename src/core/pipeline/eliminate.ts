import { featureWidth } from '../features/preparation'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { stratifiedSample } from '../splits/split'
import { stage, type Work } from '../work'
import { columnSensitivities } from './sensitivity'
import { type FitContext, prepareTraining, problemFor } from './training'

const CELLS_PER_FIT = 500_000
const LEAST_ROWS = 500
const MOST_ROWS = 2000

/**
 * Recursive elimination (Guyon, Weston, Barnhill and Vapnik, 2002): fit, drop the features that the
 * scores depend on least, and fit again. Gives all the features, the last to go first, and is exact
 * from place `least` on. The rounds do not depend on `least`, so each count keeps a subset of the next.
 */
export async function rankByElimination(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  least: number,
  work: Work
): Promise<string[]> {
  const size = Math.max(LEAST_ROWS, Math.min(MOST_ROWS, CELLS_PER_FIT / settings.features.length))
  const sample = stratifiedSample(context.target, rows, size, settings.seed)
  const counts: number[] = []
  for (let count = settings.features.length; count > least; count = keptOf(count)) counts.push(count)

  let ranking = settings.features
  for (const [round, count] of counts.entries()) {
    if (round > 0 && work.stopping) break
    const share = stage(work, round / counts.length, (round + 1) / counts.length, 'Eliminating features')
    const judged = await bySensitivity(
      context,
      sample,
      judgeSettings(settings, ranking.slice(0, count)),
      share
    )
    ranking = [...judged, ...ranking.slice(count)]
  }
  return ranking
}

/** A third goes while there are many, then a fifth, and the last few one by one. */
function keptOf(count: number): number {
  return count - Math.max(1, Math.floor(count / (count > 100 ? 3 : 5)))
}

/** The judge has the default C and γ, so that tuning them neither changes the features nor repeats this work. */
export function judgeSettings(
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

async function bySensitivity(
  { table, target, engine }: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<string[]> {
  await work.checkpoint()
  const training = prepareTraining(table, target, rows, settings)
  const columns = columnSensitivities(
    await engine.train(problemFor(training, settings), work),
    training.matrix
  )
  return training.preparation.features
    .map((feature) => ({
      name: feature.name,
      sensitivity: columns
        .subarray(feature.start, feature.start + featureWidth(feature))
        .reduce((sum, value) => sum + value, 0)
    }))
    .sort((a, b) => b.sensitivity - a.sensitivity)
    .map(({ name }) => name)
}
