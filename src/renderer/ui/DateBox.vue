<script setup lang="ts">
// A date, as days since 1970. An empty box is null.
import { DAY } from '#core/table/parse-date'
import { formatDate } from '#core/table/table'

const days = defineModel<number | null>({ required: true })

function commit({ target }: Event): void {
  const time = (target as HTMLInputElement).valueAsNumber
  days.value = Number.isNaN(time) ? null : time / DAY
}
</script>

<template>
  <input class="input" type="date" :value="days === null ? '' : formatDate(days, false)" @change="commit" />
</template>
