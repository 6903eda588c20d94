// Writes the two generated samples to resources/samples. The same seed gives the same files.
import { writeFileSync } from 'node:fs'

let state = 1
/** Park and Miller's generator. */
const random = () => (state = (state * 48271) % 2147483647) / 2147483647
const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
const pick = (items) => items[Math.floor(random() * items.length)]
/** Makes one choice in each {this|or that}, from the inside out. */
function expand(pattern) {
  const next = pattern.replace(/\{([^{}]*)\}/g, (_, choices) => pick(choices.split('|')))
  return next === pattern ? next.replace(/ +/g, ' ').trim() : expand(next)
}

function write(name, header, count, rowAt) {
  const lines = [header, ...Array.from({ length: count }, (_, row) => rowAt(row).join(','))]
  writeFileSync(new URL(`../resources/samples/${name}`, import.meta.url), `${lines.join('\n')}\n`)
}

const item = '{lamp|kettle|jacket|chair|headset|blender|backpack|monitor|toaster|desk}'
const topics = {
  billing: [
    `I {was charged|have been billed|paid} {twice|too much|the full price} for {my|the} ${item}`,
    '{my|the} {invoice|receipt|statement} {shows the wrong amount|has an old address|is missing|lists a fee I do not recognise}',
    '{the|my} {discount code|voucher|gift card} {was not applied|did not work|was refused} at checkout',
    '{why|when} {was my card declined|will the payment be taken|did the price go up}'
  ],
  delivery: [
    `{my|the} {parcel|order|${item}} {has not arrived|is a week late|went to the wrong address|is still at the depot}`,
    '{the tracking page|the courier|your email} {says delivered but nothing came|has not been updated|gave no date}',
    `{can I|how do I} {change the address|choose another day|pay for faster shipping} for {my|the} {order|${item}}`,
    'the driver {left it in the rain|never rang the bell|left a card and drove off}'
  ],
  returns: [
    `{my|the} ${item} {arrived broken|stopped working|is the wrong size|is not the colour I ordered|has a part missing}`,
    `{I want to|how do I|can I} {send back|return|exchange} {this|the} ${item}`,
    '{I sent it back|the courier collected it} {last week|on Monday|a month ago} and {have had no refund|heard nothing}',
    '{the return label|the replacement} {has not arrived|will not print|never came}'
  ],
  account: [
    '{I cannot|I am unable to|it will not let me} {log in|sign in|reset my password|change my email}',
    '{the reset link|the code|the confirmation email} {has not arrived|has expired|did not work}',
    '{please|how do I} {close my account|delete my data|stop the newsletter|remove my saved card}',
    'someone {else has used|changed the address on|has locked} my {account|profile}'
  ]
}

const written = new Set()

write('support-messages.csv', 'ticket_id,channel,message,team', 900, function ticket(row) {
  const team = pick(Object.keys(topics))
  // Some messages mention a second matter, or went to the wrong team, as real ones do.
  const other = () => pick(topics[pick(Object.keys(topics))])
  const matters = [random() < 0.03 ? other() : pick(topics[team]), ...(random() < 0.2 ? [other()] : [])]
  const body = expand((random() < 0.3 ? matters.reverse() : matters).join('{. Also| and|. By the way} '))
  const opening = expand('{||Hello. |Hi there. |Good morning. |Sorry to bother you. }')
  const closing = expand('{||Thanks.|Please help!|This is the second time.|What should I do?}')
  const message = `${opening} ${body[0].toUpperCase()}${body.slice(1)}. ${closing}`.trim()
  if (written.size === written.add(message).size) return ticket(row)
  return [`T${1001 + row}`, pick(['email', 'email', 'chat', 'form']), message, team]
})

state = 2

/** Each changes a sound reading into a faulty one. */
const faults = [
  (reading) => (reading.vibration *= 2.2 + random()),
  (reading) => (reading.temperature += 18 + 10 * random()),
  (reading) => (reading.flow *= 0.35 + 0.2 * random()),
  (reading) => (reading.power *= 1.7 + 0.4 * random())
]

const header = 'reading_id,shift,speed_rpm,flow_m3h,power_kw,bearing_temp_c,vibration_mm_s,fault_found'
write('pump-readings.csv', header, 1200, (row) => {
  const shift = pick(['day', 'day', 'night'])
  const load = (shift === 'day' ? 1 : 0.85) + 0.08 * normal()
  const reading = {
    flow: 120 * load + 4 * normal(),
    power: 18 * load ** 2 + 0.8 * normal(),
    temperature: 35 + 22 * load + 2.5 * normal(),
    vibration: 2.2 * Math.exp(0.15 * normal())
  }
  const faulty = random() < 0.02
  if (faulty) pick(faults)(reading)
  const figures = Object.values(reading).map((value) => value.toFixed(1))
  return [`R${1001 + row}`, shift, Math.round(1450 * load), ...figures, faulty ? 'yes' : 'no']
})
