import { cancelled } from '../errors'
import { fitWithoutHoldout } from '../evaluate/test-sets'
import type { FitPlan } from '../pipeline/fit'
import { mapFolds, trainableFolds } from '../pipeline/folds'
import { learn } from '../pipeline/learn'
import type { Model } from '../pipeline/model'
import { settingsForFold } from '../settings/tuned'
import type { Work } from '../work'
import type { HeldOutFit } from './importance'

/**
 * Returns predictors, each with rows that it has not seen. With a holdout, returns one predictor fitted without the
 * holdout. Otherwise fits one predictor for each fold, with the model's settings. Prediction intervals are not needed,
 * so they are turned off.
 */
export async function heldOutFits(plan: FitPlan, model: Model, work: Work): Promise<HeldOutFit[]> {
  if (plan.holdoutRows.length > 0) {
    const settings = { ...plan.settings, interval: null }
    const predictor = await fitWithoutHoldout({ ...plan, settings }, model, work)
    if (work.stopping) throw cancelled()
    return [{ predictor, rows: plan.holdoutRows }]
  }
  const splits = trainableFolds(plan, plan.trainingRows, plan.settings)
  const fits = await mapFolds(splits, work, 'Fitting fold', async ({ train, test }, fold, foldWork) => {
    const settings = { ...settingsForFold(plan.settings, fold), interval: null }
    const { predictor } = await learn(plan, train, settings, foldWork)
    return { predictor, rows: test }
  })
  if (work.stopping) throw cancelled()
  return fits
}
