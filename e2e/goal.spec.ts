// One goal, from the import to the comparison.
import { seededRandom } from '#core/numeric/random'
import { button, expect, type Margin, showTab, solverStatus, test } from './harness'
import { fitAndDraw } from './harness/fit-tab'

const random = seededRandom(2)
const bell = () => random() + random() + random() - 1.5
const headline = ({ page }: Margin) => page.getByRole('region', { name: 'How good it is' })

async function openPreview(margin: Margin, name: string, lines: string[]) {
  await margin.dialogs.open(margin.file(name, lines.join('\n')))
  await button(margin.page, 'Import data…').click()
  return margin.page.getByRole('combobox', { name: 'What to predict' })
}

test('the defaults and buttons end with a model that finds a rare class', async ({ margin }) => {
  const { page } = margin
  const loans = Array.from({ length: 1500 }, (_, row) => {
    const bad = row % 20 === 0 ? 1 : 0
    return [
      bell() + 0.5 * bad,
      bad ? 'bad' : 'good',
      bell() - 0.4 * bad,
      'NSEW'[(row % 4) ^ ((row >> 4) % 4)]
    ].join()
  })
  const target = await openPreview(margin, 'loans.csv', ['debt,Status,income,region', ...loans])
  await expect(target.locator('option:checked')).toHaveText('Status')
  await button(page, 'Import').click()
  await showTab(page, 'Fit')
  const goal = page.getByRole('combobox', { name: 'Goal' }).first()
  await expect(goal.locator('option:checked')).toContainText('Treat the classes alike')
  await fitAndDraw(margin)
  await button(page, 'Tune C and γ').click()
  await expect(page.getByRole('region', { name: 'The score to report' })).toContainText(
    'Held-out balanced accuracy',
    { timeout: 60_000 }
  )
  await button(page, 'Done').click()
  await expect(headline(margin)).toContainText(
    /Finds (9|1\d) of the 15 whose Status is “bad” among 300 unseen rows/
  )
  await expect(solverStatus(page)).not.toContainText('✓')
  await button(page, 'Save model').click()

  await goal.selectOption({ label: 'Most rows right · accuracy' })
  await expect(headline(margin)).toContainText(
    /but (none|only \d) of the 15 that are “bad”.*better than always predicting “good”/s
  )
  await button(page, 'Save model').click()
  await expect(page.getByRole('navigation')).toContainText('2 models')
  await goal.selectOption({ label: 'Rank the likeliest first · ROC area' })
  await expect(headline(margin)).toContainText('Ranks a row whose Status is “bad”')
  await showTab(page, 'Compare')
  const verdict = page.getByRole('region', { name: 'Verdict' })
  await page.getByRole('combobox', { name: 'Score' }).selectOption({ label: 'ROC area' })
  await expect(verdict).toContainText('DeLong’s test on 300 held-out rows')
  await page.getByRole('combobox', { name: 'Score' }).selectOption({ label: 'Balanced accuracy' })
  await expect(verdict).toContainText(/A is ahead by .* balanced accuracy.*Paired bootstrap/s)
})

test('a rating is predicted as a number, and each patient’s rows stay together unless the user splits at random', async ({
  margin
}) => {
  const { page } = margin
  const people = Array.from({ length: 100 }, () => [
    1 + Math.floor(10 * random()),
    bell(),
    bell(),
    bell(),
    bell()
  ])
  const visits = Array.from({ length: 300 }, (_, row) => {
    const [pain, ...values] = people[row % 100]
    return [`P${row % 100}`, pain, ...values.map((value) => value + 0.02 * bell())].join()
  })
  const target = await openPreview(margin, 'visits.csv', ['patient_id,pain,a,b,c,d', ...visits])
  await target.selectOption({ label: 'pain' })
  await button(page, 'Import').click()
  await showTab(page, 'Fit')
  await fitAndDraw(margin)
  const decided = page.getByRole('region', { name: 'What Margin decided' })
  await expect(decided).toContainText('Tested on new values of “patient_id”')
  await expect(headline(margin)).toContainText(
    /on 60 unseen rows.*(No|Not clearly) better than always predicting the mean/s
  )
  await button(decided, 'Test on random rows instead').click()
  await expect(headline(margin)).toContainText(
    /Predicts pain with a typical error of [\d.]+, on 60 tested rows/
  )
})
