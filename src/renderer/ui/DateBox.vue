<script setup lang="ts">
// A box for a date. Its value is in days since 1970, and null if the box is empty.
import { MILLISECONDS_PER_DAY } from '#core/numeric/calendar'
import { formatDate } from '#core/table/table'

const days = defineModel<number | null>({ required: true })

function commit({ target }: Event): void {
  const time = (target as HTMLInputElement).valueAsNumber
  days.value = Number.isNaN(time) ? null : time / MILLISECONDS_PER_DAY
}
</script>

<template>
  <input class="input" type="date" :value="days === null ? '' : formatDate(days, false)" @change="commit" />
</template>
