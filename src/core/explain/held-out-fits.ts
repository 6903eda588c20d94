import { cancelled } from '../errors'
import type { Trial } from '../evaluate/evaluate-model'
import { learn } from '../pipeline/learn'
import type { Model } from '../pipeline/model'
import { settingsForFold } from '../settings/tuned'
import { stage, type Work } from '../work'
import type { HeldOutFit } from './importance'
import { trainableFolds } from '../pipeline/trainable-folds'

/** The model with its held-out rows or, where it has seen every row, one fit like it for each fold. */
export async function heldOutFits(plan: Trial, model: Model, work: Work): Promise<HeldOutFit[]> {
  if (model.data.holdoutRows.length > 0) return [{ predictor: model, rows: model.data.holdoutRows }]
  const splits = trainableFolds(plan, plan.trainingRows, plan.settings)
  const fits: HeldOutFit[] = []
  for (const [fold, { train, test }] of splits.entries()) {
    const share = stage(
      work,
      fold / splits.length,
      (fold + 1) / splits.length,
      `Fitting fold ${fold + 1} of ${splits.length}`
    )
    const { predictor } = await learn(plan, train, settingsForFold(plan.settings, fold), share)
    if (work.stopping) throw cancelled()
    fits.push({ predictor, rows: test })
  }
  return fits
}
