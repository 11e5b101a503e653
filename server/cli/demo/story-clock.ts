import type { Moment } from './story.ts';

/** The time inside the story. Hours are local, so that breakfast is in the morning wherever the demo runs. */
export class StoryClock {
  private readonly today = new Date();
  private time = new Date(this.today);

  now(): Date {
    return new Date(this.time);
  }

  goTo({ daysAgo, hour }: Moment): void {
    // Any minute will do, as long as scenes do not all start on the hour.
    const minute = (daysAgo * 7) % 20;
    this.time = new Date(this.today.getFullYear(), this.today.getMonth(), this.today.getDate() - daysAgo, hour, minute);
  }

  goToPresent(): void {
    this.time = new Date(this.today);
  }

  wait(minutes: number): void {
    this.time = new Date(this.time.getTime() + minutes * 60_000);
  }
}
