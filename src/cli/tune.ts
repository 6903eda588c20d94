import { type Command, Option } from 'commander'
import { usage } from '#core/errors'
import { formatCount } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import type { CandidateResult } from '#core/search/candidates'
import {
  defaultSearchOptions,
  extraDimensions,
  type SearchOptions,
  searchOptionsSchema
} from '#core/search/options'
import { changeFor, type FinishedSearch } from '#core/search/record'
import { tune } from '#core/search/tune'
import { withChange } from '#core/settings/change'
import type { Candidate } from '#core/settings/search-record'
import { applies } from '#core/settings/settings'
import { metricInWords } from '#core/tasks/metrics'
import { oneOf, readNumber } from '#operations/flag-values'
import { trainModel } from '#operations/train'
import { formatMetric } from '#presentation/metrics'
import { describePlace, describeSearch, describeSubgrid } from '#presentation/search'
import { addFitFlags, type FitFlags, withFitSession } from './fit-command'
import type { Line } from './model-output'

type TuneFlags = FitFlags &
  Partial<Record<'vary' | 'costs' | 'gammas' | 'searchRows' | 'C' | 'gamma', string>>

export function addTune(program: Command): void {
  const command = addFitFlags(
    program.command('tune').description('search for the best C and γ, then fit and score that model')
  )
  const flags = [
    new Option('--vary <a,b>', `search these too: ${extraDimensions.join(', ')}`),
    new Option('--costs <a,b>', 'try only these values of C; -C fixes it at one').conflicts('C'),
    new Option('--gammas <a,b>', 'try only these values of γ; --gamma fixes it at one').conflicts('gamma'),
    new Option(
      '--search-rows <n|all>',
      `search on at most this many training rows (default: ${defaultSearchOptions.mostRows})`
    )
  ]
  for (const flag of flags) command.addOption(flag.helpGroup('Search:'))
  command.action(tuneFile)
}

function searchOptionsFrom(flags: TuneFlags): SearchOptions {
  if (flags.C === 'hard')
    throw usage('A search needs a number for C. Leave out -C, or fit a hard margin with “margin train”.')
  const numbers = (flag: string, text?: string): number[] | null =>
    text?.split(',').map((item) => readNumber(flag, item)) ?? null
  const { vary, searchRows } = flags
  const parsed = searchOptionsSchema.safeParse({
    vary: vary?.split(',').map((item) => oneOf('--vary', extraDimensions, item)) ?? [],
    costs: numbers('--costs', flags.costs) ?? numbers('-C', flags.C),
    gammas: numbers('--gammas', flags.gammas) ?? numbers('--gamma', flags.gamma),
    mostRows:
      searchRows === undefined
        ? defaultSearchOptions.mostRows
        : searchRows === 'all'
          ? null
          : readNumber('--search-rows', searchRows, 'a number, or “all”')
  })
  if (!parsed.success) throw usage(parsed.error.issues[0].message)
  return parsed.data
}

function tuneFile(file: string, flags: TuneFlags): Promise<void> {
  const options = searchOptionsFrom(flags)
  return withFitSession(file, flags, async ({ data, settings, engine, work, deliver }) => {
    const search = await tune(data.table, settings, options, engine, work)
    // A stop ends the search. Its winner is still fitted and scored.
    work.stopping = false
    const model = await trainModel(data, withChange(settings, changeFor(search, search.best)), engine, work)
    await deliver(model, { json: { search: searchJson(search, model) }, lines: searchLines(search, model) })
  })
}

function searchJson(search: FinishedSearch, { fittedTarget, settings }: Model): object {
  const { metric, rows, folds, stopped, tied, best, results, nested } = search
  const candidateJson = ({ kernel, cost, gamma, degree, epsilon, nu }: Candidate): object => ({
    kernel,
    C: nu === undefined ? cost : undefined,
    nu,
    gamma: applies('gamma', kernel, fittedTarget.task) ? gamma : undefined,
    degree: applies('degree', kernel, fittedTarget.task) ? degree : undefined,
    epsilon: applies('epsilon', kernel, fittedTarget.task) && settings.nu === null ? epsilon : undefined
  })
  const resultJson = ({
    candidate,
    score,
    supportVectors,
    origin,
    flaw,
    failure
  }: CandidateResult): object => ({
    ...candidateJson(candidate),
    score,
    supportVectors,
    origin,
    flaw,
    failure
  })
  return {
    metric,
    rows,
    folds,
    stopped,
    estimate: 'optimistic',
    best: resultJson(best),
    tied,
    candidates: results.map(resultJson),
    nested: nested?.map(candidateJson) ?? null
  }
}

function searchLines(search: FinishedSearch, { fittedTarget, settings }: Model): Line[] {
  const { metric, best, tied, results } = search
  const flawed = results.filter(({ flaw }) => flaw !== null).length
  const winner = `${describeSubgrid(best.candidate, fittedTarget.task, settings.nu)} · ${describePlace(best.candidate)}`
  return [
    ['Search', describeSearch(search) + (flawed > 0 ? ` · ${formatCount(flawed)} too slow or failed` : '')],
    ['', `best: ${winner}${tied > 1 ? `, the simplest of ${formatCount(tied)} that tie` : ''}`],
    [
      '',
      `its ${metricInWords(metric)} there, ${formatMetric(metric, best.score)}, is optimistic: it was picked for being the best`
    ]
  ]
}
