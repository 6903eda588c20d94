import { cancelled } from '../errors'
import type { Trial } from '../evaluate/evaluation'
import { learn } from '../model/learn'
import type { Model } from '../model/model'
import { settingsForFold } from '../tune/tuned'
import { stage, type Work } from '../work'
import type { Witness } from './importance'
import { trainableFolds } from './trainable-folds'

/** The model with its held-out rows or, where it has seen every row, one fit like it for each fold. */
export async function witnessesFor(trial: Trial, model: Model, work: Work): Promise<Witness[]> {
  if (model.data.holdoutRows.length > 0) return [{ predictor: model, rows: model.data.holdoutRows }]
  const splits = trainableFolds(trial, trial.trainingRows, trial.settings)
  const witnesses: Witness[] = []
  for (const [fold, { train, test }] of splits.entries()) {
    const share = stage(
      work,
      fold / splits.length,
      (fold + 1) / splits.length,
      `Fitting fold ${fold + 1} of ${splits.length}`
    )
    const { predictor } = await learn(trial, train, settingsForFold(trial.settings, fold), share)
    if (work.stopping) throw cancelled()
    witnesses.push({ predictor, rows: test })
  }
  return witnesses
}
