// The `margin auto` command, which searches for the best model.
import { type Command, Option } from 'commander'
import { type Effort, efforts } from '#core/search/best/effort'
import type { BestSearch } from '#core/search/best/find-best'
import { findBestModel } from '#operations/best-model'
import { describeBestSearch } from '#presentation/best-search'
import { withFitSession } from './fit-command'
import { addFitFlags, type FitFlags } from './fit-flags'
import type { Line } from './model-output'

export function addAuto(program: Command): void {
  const command = program
    .command('auto')
    .description('find the best model: search all that the flags leave open, then fit and score it')
  const effort = new Option('--effort <effort>', 'how much to search').choices(efforts).default('normal')
  addFitFlags(command).addOption(effort.helpGroup('Search:')).action(runAuto)
}

function runAuto(files: string[], flags: FitFlags & { effort: Effort }): Promise<void> {
  const { effort } = flags
  return withFitSession(files, { ...flags, yardsticks: true }, async (session) => {
    const { data, settings, choices, engine, work, deliver } = session
    const { search, model } = await findBestModel(data, settings, { choices, effort }, { engine, work })
    // A stop request ends only the search. Clear it, so that the winner is still evaluated.
    work.stopping = false
    const lines = describeBestSearch(search).map((line, index): Line => [index === 0 ? 'Search' : '', line])
    await deliver(model, { json: { search: searchJson(search, effort) }, lines })
  })
}

function searchJson(search: BestSearch, effort: Effort): object {
  const { goal, candidates, stopped, groupedBy, best, attempts, gains } = search
  return {
    metric: goal,
    estimate: 'optimistic',
    effort,
    candidates,
    stopped,
    groupedBy,
    best,
    attempts,
    gains,
    summary: describeBestSearch(search)
  }
}
