"""How many distinct date expressions `kg.parse_date` reads in a second, on one core."""

import random
import time
from datetime import date, timedelta

import kg

COUNT = 200_000


def numeral(number: int) -> str:
    return ["", "十", "二十", "三十"][number // 10] + " 一二三四五六七八九"[number % 10].strip()


def expression(chance: random.Random) -> str:
    day = date(1850, 1, 1) + timedelta(chance.randrange(36_000))
    month_day = f"{numeral(day.month)}月{numeral(min(day.day, 28))}日"
    figures = str(day.year).translate(str.maketrans("0123456789", "〇一二三四五六七八九"))
    era = chance.choice(["康熙", "乾隆", "道光", "光緒", "光绪", "清光緖", "民國", "中華民國"])
    time_of_day = chance.choice(["晨", "晚", "上午", "下午"]) + numeral(chance.randint(1, 12)) + "時"
    early, late = numeral(chance.randint(2, 15)), numeral(chance.randint(16, 38))
    return chance.choice(
        [
            f"{era}{numeral(chance.randint(2, 30))}年{month_day}",
            f"{figures}年{month_day}",
            f"{day.year}年{day.month}月{day.day}日",
            f"{chance.choice(['', '本年', '去年'])}{month_day}{time_of_day}",
            f"民國{early}年{numeral(day.month)}月至{late}年{month_day}",
            f"{day:%b}. {day.day}, {day.year}",
        ]
    )


def main() -> None:
    chance, texts, on = random.Random(1), {}, date(1949, 6, 15)
    while len(texts) < COUNT:
        texts[expression(chance)] = None
    for _ in range(3):
        started = time.perf_counter()
        for text in texts:
            kg.parse_date(text, on)
        print(f"{COUNT / (time.perf_counter() - started):,.0f} expressions a second")


if __name__ == "__main__":
    main()
