// Warnings about a model's expected gain (its "worth"), and about a threshold that was chosen to maximise it.
import type { Warning } from '#core/errors'
import type { Worth } from '#core/evaluate/worth'
import { type FitSettings, hasStakes } from '#core/settings/settings'
import { stakeAmounts } from '#core/settings/stakes'
import { thresholdWarning, worthWarnings } from './worth'

/** Returns the warnings about the expected gain, or the reason why a requested gain could not be estimated. */
export function decisionWarnings(worth: Worth | undefined, settings: FitSettings): Warning[] {
  const warnings: Warning[] = worth?.plan ? worthWarnings(worth.plan, worth, settings) : []
  const { benefit, cost } = stakeAmounts(settings)
  if (benefit === null && (cost > 0 || settings.successRate < 1))
    warnings.push({
      code: 'no-worth',
      message: 'A cost and a success rate give no gain without --benefit, the worth of a success.'
    })
  if (hasStakes(settings) && !worth)
    warnings.push({
      code: 'no-worth',
      message: 'There is no gain to report, since that needs folds that test both classes.'
    })
  return warnings
}

/** Warns if the plan has no threshold, or if its threshold selects a different number of rows than planned. */
export function worthThresholdWarnings(worth: Worth): Warning[] {
  const { plan } = worth
  if (!plan) return []
  if (plan.threshold === null)
    return [
      { code: 'no-worth', message: 'No threshold takes just the planned rows, so it is left as it was.' }
    ]
  const message = thresholdWarning(plan, worth)
  return message ? [{ code: 'threshold-astray', message }] : []
}
