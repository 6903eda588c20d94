// The `margin tune` command, which runs a grid search for C and γ.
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
import { changeFor, type FinishedGridSearch } from '#core/search/record'
import { tune } from '#core/search/tune'
import { withChange } from '#core/settings/change'
import type { Candidate } from '#core/settings/search-record'
import { applies } from '#core/settings/settings'
import { metricInWords } from '#core/tasks/metrics'
import { oneOf, readNumber } from '#operations/flag-values'
import { trainModel } from '#operations/train'
import { formatMetric } from '#presentation/metrics'
import { describeGridPoint, describeSearch, describeSubgrid } from '#presentation/search'
import { withFitSession } from './fit-command'
import { addFitFlags, type FitFlags } from './fit-flags'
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
  command.action(runTune)
}

function readNumbers(flag: string, text: string | undefined): number[] | null {
  return text?.split(',').map((item) => readNumber(flag, item)) ?? null
}

function readSearchRows(text: string | undefined): SearchOptions['mostRows'] {
  if (text === undefined) return defaultSearchOptions.mostRows
  return text === 'all' ? null : readNumber('--search-rows', text, 'a number, or “all”')
}

function searchOptionsFrom(flags: TuneFlags): SearchOptions {
  if (flags.C === 'hard')
    throw usage('A search needs a number for C. Leave out -C, or fit a hard margin with “margin train”.')
  const parsed = searchOptionsSchema.safeParse({
    vary: flags.vary?.split(',').map((item) => oneOf('--vary', extraDimensions, item)) ?? [],
    costs: readNumbers('--costs', flags.costs) ?? readNumbers('-C', flags.C),
    gammas: readNumbers('--gammas', flags.gammas) ?? readNumbers('--gamma', flags.gamma),
    mostRows: readSearchRows(flags.searchRows)
  })
  if (!parsed.success) throw usage(parsed.error.issues[0].message)
  return parsed.data
}

function runTune(files: string[], flags: TuneFlags): Promise<void> {
  const options = searchOptionsFrom(flags)
  return withFitSession(files, flags, async ({ data, settings, engine, work, deliver }) => {
    const search = await tune(data.table, settings, options, { engine, work })
    // A stop request ends only the search. Clear it, so that the winner is still fitted and evaluated.
    work.stopping = false
    const model = await trainModel(data, withChange(settings, changeFor(search, search.best)), {
      engine,
      work
    })
    await deliver(model, { json: { search: searchJson(search, model) }, lines: searchLines(search, model) })
  })
}

/** Only the settings that apply to the candidate's kernel and task are printed. */
function candidateJson(candidate: Candidate, { fittedTarget: { task }, settings }: Model): object {
  const { kernel, cost, gamma, degree, epsilon, nu } = candidate
  return {
    kernel,
    C: nu === undefined ? cost : undefined,
    nu,
    gamma: applies('gamma', kernel, task) ? gamma : undefined,
    degree: applies('degree', kernel, task) ? degree : undefined,
    epsilon: applies('epsilon', kernel, task) && settings.nu === null ? epsilon : undefined
  }
}

function resultJson(result: CandidateResult, model: Model): object {
  const { candidate, metricValue, supportVectors, origin, flaw, failure } = result
  return { ...candidateJson(candidate, model), score: metricValue, supportVectors, origin, flaw, failure }
}

function searchJson(search: FinishedGridSearch, model: Model): object {
  const { metric, rows, folds, stopped, tied, best, results, nested } = search
  return {
    metric,
    rows,
    folds,
    stopped,
    estimate: 'optimistic',
    best: resultJson(best, model),
    tied,
    candidates: results.map((result) => resultJson(result, model)),
    nested: nested?.map((candidate) => candidateJson(candidate, model)) ?? null
  }
}

function searchLines(search: FinishedGridSearch, { fittedTarget, settings }: Model): Line[] {
  const { metric, best, tied, results } = search
  const flawedCount = results.filter(({ flaw }) => flaw !== null).length
  const flaws = flawedCount > 0 ? ` · ${formatCount(flawedCount)} too slow or failed` : ''
  const subgrid = describeSubgrid(best.candidate, fittedTarget.task, settings.nu)
  const ties = tied > 1 ? `, the simplest of ${formatCount(tied)} that tie` : ''
  const value = formatMetric(metric, best.metricValue)
  return [
    ['Search', describeSearch(search) + flaws],
    ['', `best: ${subgrid} · ${describeGridPoint(best.candidate)}${ties}`],
    ['', `its ${metricInWords(metric)} there, ${value}, is optimistic: it was picked for being the best`]
  ]
}
