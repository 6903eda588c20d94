import { counted, formatCount } from '#core/phrases'
import type { Subgrid } from '#core/search/candidates'
import type { Search } from '#core/search/record'
import type { Candidate } from '#core/settings/search-record'
import { applies, type FitSettings } from '#core/settings/settings'
import { isAsChosen, tuningEffect } from '#core/settings/tuned'
import { kernelNames } from '#core/svm/kernel'
import type { TaskName } from '#core/tasks/by-task'
import { formatNumber } from './numbers'

export function describeTuning(settings: FitSettings): string | null {
  const effect = tuningEffect(settings)
  if (!effect) return null
  const { tuned, select, target } = settings
  const found = tuned?.rows.target === target ? tuned : null
  const searches = [
    found && `a search of ${counted(found.candidates, 'candidate')}`,
    select?.charted && 'a comparison of numbers of features'
  ]
  const search =
    found && !isAsChosen(settings, found)
      ? `These settings were not searched for. They were changed from ${kernelNames[found.chosen.kernel]} · ${describePlace(found.chosen)}, which was tuned`
      : `These settings were guided by ${searches.filter(Boolean).join(' and ')}`
  if (effect.crossValidation === 'nested')
    return `${search}. Each fold repeated it without its test rows, so the cross-validated score is fair.`
  if (effect.holdout === 'optimistic')
    return `${search}, and the split has changed since, so every score is optimistic. Tune again for a fair one.`
  const fair =
    settings.holdout > 0
      ? 'The held-out rows took no part in it.'
      : 'For a fair one, hold out some rows and choose again.'
  return `${search} on the training rows, so the cross-validated score is optimistic. ${fair}`
}

/** "Polynomial of degree 2 · ε = 0.1". */
export function describeSubgrid(
  { kernel, degree, epsilon }: Subgrid,
  task: TaskName,
  nu: number | null
): string {
  const name = kernelNames[kernel] + (applies('degree', kernel, task) ? ` of degree ${degree}` : '')
  if (!applies('epsilon', kernel, task)) return name
  return `${name} · ${nu === null ? `ε = ${formatNumber(epsilon)}` : `ν = ${formatNumber(nu)}`}`
}

/** "C = 10 · γ = 0.03". */
export function describePlace({ cost, gamma, nu }: Candidate): string {
  return `${nu === undefined ? 'C' : 'ν'} = ${formatNumber(nu ?? cost)}${gamma === null ? '' : ` · γ = ${formatNumber(gamma)}`}`
}

/** "57 candidates · 5 folds of the 455 training rows". */
export function describeSearch({ results, folds, rows, trainingRows, stopped }: Search): string {
  const sample = rows < trainingRows ? `a sample of ${formatCount(rows)} of ` : ''
  const where = `${counted(folds, 'fold')} of ${sample}the ${counted(trainingRows, 'training row')}`
  return `${counted(results.length, 'candidate')} · ${where}${stopped ? ' · stopped early' : ''}`
}
