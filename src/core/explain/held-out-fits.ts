import { cancelled } from '../errors'
import { fitWithoutHoldout } from '../evaluate/test-sets'
import type { FitPlan } from '../pipeline/fit'
import { mapFolds, trainableFolds } from '../pipeline/folds'
import { learn } from '../pipeline/learn'
import type { Model } from '../pipeline/model'
import { settingsForFold } from '../settings/tuned'
import type { Work } from '../work'
import type { HeldOutFit } from './importance'

/** The fit that has not seen the held-out rows, with those rows. Without any, there is one fit like the model for each fold. */
export async function heldOutFits(plan: FitPlan, model: Model, work: Work): Promise<HeldOutFit[]> {
  if (plan.holdoutRows.length > 0) {
    const predictor = await fitWithoutHoldout(
      { ...plan, settings: { ...plan.settings, interval: null } },
      model,
      work
    )
    if (work.stopping) throw cancelled()
    return [{ predictor, rows: plan.holdoutRows }]
  }
  const splits = trainableFolds(plan, plan.trainingRows, plan.settings)
  const fits = await mapFolds(splits, work, 'Fitting fold', async ({ train, test }, fold, share) => {
    const { predictor } = await learn(
      plan,
      train,
      { ...settingsForFold(plan.settings, fold), interval: null },
      share
    )
    return { predictor, rows: test }
  })
  if (work.stopping) throw cancelled()
  return fits
}
