/** Among this many peers, asking about every pair is cheap. */
const FEW = 10;

/** No route lists Honcho's cards. These are the pairs worth a request each: all of them would be the square of the peers. */
export class CardPairs {
  private readonly targets: Map<string, Set<string>>;

  constructor(private readonly peers: string[]) {
    this.targets = new Map(peers.map((peer) => [peer, new Set(peers.length <= FEW ? [peer, ...peers] : [peer])]));
  }

  add(observer: string, target: string): void {
    this.targets.get(observer)?.add(target);
  }

  /** In a crowd, only the first few agents are asked about the others. */
  addSession(members: string[], isAgent: (name: string) => boolean): void {
    const observers = members.length <= FEW ? members : members.filter(isAgent).slice(0, FEW);
    for (const observer of observers) for (const target of members) this.add(observer, target);
  }

  list(): { observer: string; target: string }[] {
    return this.peers.flatMap((observer) =>
      [...(this.targets.get(observer) ?? [])].map((target) => ({ observer, target })),
    );
  }
}
