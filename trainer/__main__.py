from argent import terminal
from trainer.cli import app

if __name__ == "__main__":
    terminal.run(app, "python -m trainer")
