// From "we can call 40 customers" to a call list with its reasons, its worth, and a page for the manager.
import { readFileSync } from 'node:fs'
import { seededRandom } from '#core/numeric/random'
import { button, command, enter, expect, expectAccessible, showTab, test } from './harness'
import { fitAndDraw, openFitTab } from './harness/fit-tab'

const random = seededRandom(7)
/** Monthly customers and new ones leave, except in the north, where nothing tells who will. */
function customers(count: number, first: number): string {
  const lines = Array.from({ length: count }, (_, row) => {
    const monthly = random() < 0.4
    const tenure = Math.floor(60 * random())
    const north = random() < 0.25
    const leaves = north ? random() < 0.3 : 3 * Number(monthly) - tenure / 15 + random() > 1
    const cells = [
      monthly ? 'monthly' : 'yearly',
      tenure,
      (80 * random()).toFixed(2),
      north ? 'north' : 'south'
    ]
    return [...cells, `C${first + row}`, leaves ? 'yes' : 'no'].join()
  })
  return ['plan,tenure,spend,region,customer,churn', ...lines].join('\n')
}

test('the retention question is answered in the window, and the command agrees', async ({ margin }) => {
  const { page } = margin
  const region = (name: string) => page.getByRole('region', { name, exact: true })
  async function save(name: string, menu: string, item: string): Promise<string> {
    await margin.dialogs.save(margin.file(name))
    await page.getByRole('button', { name: menu }).click()
    await page.getByRole('menuitem', { name: item }).click()
    if (menu === 'Export model') await button(page, 'Export…').click()
    await expect(page.getByText(`“${name}”.`)).toBeVisible({ timeout: 60_000 })
    return readFileSync(margin.file(name), 'utf8')
  }
  const past = margin.file('past.csv', customers(900, 0))
  const present = margin.file('now.csv', customers(400, 900))
  await openFitTab(margin, past, { target: 'churn', features: ['plan', 'tenure', 'spend'], kernel: 'linear' })
  await fitAndDraw(margin)

  await showTab(page, 'Performance')
  await page.getByRole('combobox', { name: 'Scores by' }).selectOption({ label: 'region' })
  await expect(region('Segments')).toContainText('clearly worse where “region” is “north”')

  await showTab(page, 'Predict')
  await button(page, 'Add probabilities').click()
  await expect(region('What to predict')).toContainText('from a probability of')

  await showTab(page, 'Fit')
  await showTab(page, 'Worth')
  const stakes = {
    'An action costs': '10',
    'A success is worth': '200',
    'Success rate, %': '30',
    'Out of how many': '400',
    'Capacity, in rows': '40'
  }
  for (const [name, value] of Object.entries(stakes)) await enter(page, name, value)
  await expect(region('The plan')).toContainText(
    /Act on the top 40 of 400 rows.*Checked on 180 held-out rows/
  )
  await button(page, 'Set the threshold').click()
  await expect(button(page, 'The threshold is set')).toBeVisible()
  await expectAccessible(page, '.results')
  const plan = await region('The plan').locator('strong').innerText()

  await showTab(page, 'Predict')
  await margin.dialogs.open(present)
  await button(page, 'Choose a file…').click()
  await enter(page, 'Top', '40')
  await page.getByLabel('Reasons for each row').selectOption({ label: '2 reasons' })
  const first = page.getByRole('grid').getByRole('row').nth(1)
  await expect(first).toContainText(/1C\d+.*yes.*%.*plan = monthly/)
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo({ left: 2000 }))
  await expect(first.getByText(/^C\d+$/)).toBeInViewport()
  const calls = await save('calls.csv', 'Export the top 40', 'CSV…')
  expect(calls).toMatch(/^rank,plan,.*,reason_1,reason_2,note,row\n/)

  await page.getByLabel('Search the rows').fill('north')
  const northern = calls.split('\n').filter((line) => line.includes(',north,'))
  const left = (100 * northern.filter((line) => /,C\d+,yes,/.test(line)).length) / northern.length
  await expect(page.getByRole('group', { name: 'Are “yes”' })).toContainText(`”${left.toFixed(1)}%`)

  const [firstPage] = (await save('report.html', 'Export model', 'Report as a web page')).split(
    '<h1>Appendix'
  )
  expect(firstPage).toContain(plan)
  expect(firstPage).toMatch(/Boosted trees[^]*highest for monthly[^]*Cautions/)

  const { worth, model } = JSON.parse(await save('model.json', 'Export model', 'Model file'))
  expect(command('predict', margin.file('model.json'), present, '--top', '40', '--reasons', '2').stdout).toBe(
    calls
  )
  const flags = `--target churn --features plan,tenure,spend --kernel linear --probability --json --worth-threshold
    --action-cost 10 --benefit 200 --success-rate 0.3 --out-of 400 --capacity 40`
  const trained = JSON.parse(command('train', past, ...flags.split(/\s+/)).stdout)
  expect([trained.threshold, trained.holdout.goal]).toEqual([model.threshold, model.settings.goal])
  expect(trained.worth.plan.gain).toEqual(worth.plan.gain)
})
