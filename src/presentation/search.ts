// Describes a grid search in words, and explains how any search affects a model's metrics.
import { counted, formatCount } from '#core/phrases'
import type { Subgrid } from '#core/search/candidates'
import type { GridSearch } from '#core/search/record'
import type { Candidate } from '#core/settings/search-record'
import { applies, type FitSettings } from '#core/settings/settings'
import { isAsChosen, tuningEffect } from '#core/settings/tuned'
import { kernelNames } from '#core/svm/kernel'
import type { TaskName } from '#core/tasks/by-task'
import { formatNumber } from './numbers'

/** Describes the search that led to the settings. Returns an unfinished sentence, which the caller completes. */
function describeOrigin(settings: FitSettings): string {
  const { tuned, select, target } = settings
  const record = tuned?.rows.target === target ? tuned : null
  if (record && !isAsChosen(settings, record)) {
    const chosen = `${kernelNames[record.chosen.kernel]} · ${describeGridPoint(record.chosen)}`
    return `These settings were not searched for. They were changed from ${chosen}, which was tuned`
  }
  const guides: string[] = []
  if (record) guides.push(`a search of ${counted(record.candidates, 'candidate')}`)
  if (select?.charted) guides.push('a comparison of numbers of features')
  return `These settings were guided by ${guides.join(' and ')}`
}

/** Explains which metrics are still unbiased after a search. Returns null if there was no search. */
export function describeTuning(settings: FitSettings): string | null {
  const effect = tuningEffect(settings)
  if (!effect) return null
  const origin = describeOrigin(settings)
  if (effect.crossValidation === 'nested')
    return `${origin}. Each fold repeated it without its test rows, so the cross-validated score is fair.`
  if (effect.holdout === 'optimistic')
    return `${origin}, and the split has changed since, so every score is optimistic. Tune again for a fair one.`
  const fairScore =
    settings.holdout > 0
      ? 'The held-out rows took no part in it.'
      : 'For a fair one, hold out some rows and choose again.'
  return `${origin} on the training rows, so the cross-validated score is optimistic. ${fairScore}`
}

/** For example, "Polynomial of degree 2 · ε = 0.1". */
export function describeSubgrid(
  { kernel, degree, epsilon }: Subgrid,
  task: TaskName,
  nu: number | null
): string {
  const name = kernelNames[kernel] + (applies('degree', kernel, task) ? ` of degree ${degree}` : '')
  if (!applies('epsilon', kernel, task)) return name
  const tube = nu === null ? `ε = ${formatNumber(epsilon)}` : `ν = ${formatNumber(nu)}`
  return `${name} · ${tube}`
}

/** For example, "C = 10 · γ = 0.03". */
export function describeGridPoint({ cost, gamma, nu }: Candidate): string {
  const costOrNu = nu === undefined ? `C = ${formatNumber(cost)}` : `ν = ${formatNumber(nu)}`
  return gamma === null ? costOrNu : `${costOrNu} · γ = ${formatNumber(gamma)}`
}

/** For example, "57 candidates · 5 folds of the 455 training rows". */
export function describeSearch({ results, folds, rows, trainingRows, stopped }: GridSearch): string {
  const sample = rows < trainingRows ? `a sample of ${formatCount(rows)} of ` : ''
  const parts = [
    counted(results.length, 'candidate'),
    `${counted(folds, 'fold')} of ${sample}the ${counted(trainingRows, 'training row')}`
  ]
  if (stopped) parts.push('stopped early')
  return parts.join(' · ')
}
