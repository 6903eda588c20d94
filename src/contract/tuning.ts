export { describeTuning, tuningEffect } from '#core/tune/tuned'
